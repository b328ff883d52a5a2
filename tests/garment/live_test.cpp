#include "toile/garment/live.h"

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include "support/bare_skin.h"
#include "support/worn.h"
#include "toile/garment/attach.h"
#include "toile/motion/walk.h"
#include "toile/skin/deformation.h"

namespace toile {
namespace {

using namespace testing;

constexpr double frame = 1.0 / 24;

/// Half a second from the bind pose into a walk, and then two seconds of it.
std::vector<Pose> walk_of(const Figure& figure) {
    const Clip clip = make_walk({.distance = 3}, figure);
    std::vector<Pose> poses;
    for (int f = -12; f < 48; ++f) {
        Pose& pose = poses.emplace_back(sample(clip, f * frame));
        const float share = smoothstep(-13, -1, static_cast<float>(f));
        for (std::size_t j = 0; j < pose.size(); ++j) {
            pose[j].rotation = figure.bind_pose[j].rotation.slerp(share, pose[j].rotation);
        }
    }
    return poses;
}

std::vector<Vec3> posed_skin(const Figure& figure, const Pose& pose) {
    return deformed_positions(figure.surfaces.front(), deformations(figure, pose).front());
}

Mesh mesh_of(const Drape& drape) {
    Topology topology;
    for (const Triangle& triangle : triangles_of(*drape.garment)) {
        topology.add_face(triangle);
    }
    return {std::make_shared<const Topology>(std::move(topology)), drape.positions};
}

std::vector<Vec3> copy_of(std::span<const Vec3> points) {
    return {points.begin(), points.end()};
}

TEST(LiveRun, SortsADressIntoRegionsAndKeepsTheLegsInsideIt) {
    const SolvedBody body = small_person();
    const std::vector worn{sewn("dress", body, {}, 0.022F)};
    LiveRun run(worn, body.figure);
    for (Index v = 0; v < worn[0].positions.size(); ++v) {
        const float height = worn[0].positions[v].y();
        const LiveRegion region = run.regions(0)[v];
        ASSERT_TRUE(height > read(body, "inseam") || region == LiveRegion::floating);
        ASSERT_TRUE(height < height_of(body, "chest") || region != LiveRegion::floating);
        ASSERT_EQ(std::ranges::binary_search(run.moving(0), v), region != LiveRegion::tight);
    }
    EXPECT_GT(std::ranges::count(run.regions(0), LiveRegion::tight), 100);
    EXPECT_GT(std::ranges::count(run.regions(0), LiveRegion::loose), 100);

    const ShowThrough through(skin_mesh(body), worn[0]);
    ASSERT_GT(through.covered(), 1000U);
    const std::vector<Pose> poses = walk_of(body.figure);
    for (std::size_t f = 0; f < poses.size(); ++f) {
        run.advance(frame, poses[f]);
        if (f % 6 == 5) {
            for (const Index v : through.showing(posed_skin(body.figure, poses[f]), run.positions(0))) {
                EXPECT_GT(skin_mesh(body).positions[v].y(), height_of(body, "waist")) << "frame " << f;
            }
        }
    }
}

TEST(LiveRun, LeavesTheDrapeOnABodyThatStandsStill) {
    const SolvedBody body = small_person();
    const std::vector worn{drape_of_mesh(tube_skirt(body))};
    const Affine elsewhere = Eigen::Translation3f(30, 0, -4) * turn(2, Vec3::UnitY());
    LiveRun run(worn, body.figure, elsewhere);
    for (int f = 0; f < 24; ++f) {
        run.advance(frame, body.figure.bind_pose, elsewhere);
    }
    EXPECT_LT(farthest_apart(copy_of(run.positions(0)), worn[0].positions.to_vector()), 5e-4);
}

TEST(LiveRun, LetsASkirtLagSwingAndSettle) {
    const SolvedBody body = small_person();
    const std::vector worn{drape_of_mesh(tube_skirt(body, 0.005F, 0.15F))};
    LiveRun run(worn, body.figure);
    const Index hem = 29 * 48 + 12;
    const auto lag_at = [&](float z) {
        run.advance(frame, body.figure.bind_pose, Affine(Eigen::Translation3f(0, 0, z)));
        return worn[0].positions[hem].z() - run.positions(0)[hem].z();
    };
    (void)lag_at(0.02F);
    EXPECT_GT(lag_at(0.06F), 0.02);
    float least = 0;
    for (int f = 0; f < 72; ++f) {
        least = std::min(least, lag_at(0.06F));
    }
    EXPECT_LT(least, -0.005);
    EXPECT_NEAR(lag_at(0.06F), 0, 0.002);
    EXPECT_NEAR(lag_at(50), 0, 1e-3) << "a jump is a cut";
}

TEST(LiveRun, KeepsOneSkirtUnderAnother) {
    const SolvedBody body = small_person();
    const std::vector worn{drape_of_mesh(tube_skirt(body)), drape_of_mesh(tube_skirt(body, 0.009F, 0.07F))};
    LiveRun run(worn, body.figure);
    const ShowThrough through(mesh_of(worn[0]), worn[1]);
    ASSERT_GT(through.covered(), 1000U);
    std::size_t most = 0;
    for (const Pose& pose : walk_of(body.figure)) {
        run.advance(frame, pose);
        most = std::max(most, through.showing(run.positions(0), run.positions(1)).size());
    }
    EXPECT_LE(most, through.covered() / 200) << "a few show where a hand crumples both";
}

TEST(LiveRun, GivesOffsetsThatSkinningTakesToItsPositions) {
    for (const SkinMethod method : {SkinMethod::psd, SkinMethod::dqs}) {
        Figure figure = small_person().figure;
        figure.method = method;
        const std::vector worn{drape_of_mesh(tube_skirt(small_person()))};
        LiveRun run(worn, figure);
        const std::vector<Pose> poses = walk_of(figure);
        for (const Pose& pose : poses) {
            run.advance(frame, pose);
        }
        Surface surface{.mesh = mesh_of(worn[0])};
        Attachment(worn[0], figure).bind(surface, figure);
        std::vector<Vec3> positions = worn[0].positions.to_vector();
        for (std::size_t i = 0; i < run.moving(0).size(); ++i) {
            positions[run.moving(0)[i]] += run.offsets(0)[i];
        }
        EXPECT_GT(farthest_apart(positions, worn[0].positions.to_vector()), 0.02);
        surface.mesh.positions.assign(positions);
        figure.surfaces = {surface};
        EXPECT_LT(farthest_apart(posed_skin(figure, poses.back()), copy_of(run.positions(0))), 1e-4);
    }
}

TEST(LiveRun, IsTheSameFromACopyAndOnOneThread) {
    const SolvedBody body = small_person();
    const std::vector worn{drape_of_mesh(tube_skirt(body))};
    const std::vector<Pose> poses = walk_of(body.figure);
    const auto play = [&](LiveRun& run, std::span<const Pose> some) {
        for (const Pose& pose : some) {
            run.advance(frame, pose);
        }
        return copy_of(run.offsets(0));
    };
    LiveRun run(worn, body.figure);
    play(run, std::span(poses).first(30));
    LiveRun copy = run;
    const std::vector<Vec3> end = play(run, std::span(poses).subspan(30));
    EXPECT_EQ(play(copy, std::span(poses).subspan(30)), end);

    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    LiveRun alone(worn, body.figure);
    EXPECT_EQ(play(alone, poses), end);
}

}  // namespace
}  // namespace toile
