#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <vector>

#include "support/files.h"
#include "toile/body/body.h"
#include "toile/motion/walk.h"
#include "toile/scene/crowd_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/members.h"
#include "toile/scene/properties.h"
#include "toile/scene/solve.h"

namespace toile::testing {
namespace {

Scene scene_with(const CrowdPlan& plan, const std::vector<CrowdPerson>& people = {},
                 const std::vector<std::shared_ptr<const Clip>>& clips = {}) {
    const auto part = std::make_shared<CrowdPart>();
    static_cast<CrowdPlan&>(*part) = plan;
    part->people = people;
    part->clips = clips;
    Scene scene;
    scene.add({.name = "Crowd", .part = part});
    return refreshed(scene);
}

const Crowd& crowd_in(const Scene& scene) {
    return *scene.objects()[0]->solution<CrowdPart>();
}

Vec3 place_of(const Crowd& crowd, int member, double time) {
    return member_moment(crowd, member, time).root.cwiseProduct(Vec3(1, 0, 1));
}

float least_gap(const Crowd& crowd, double time) {
    float least = INFINITY;
    for (int a = 0; a < crowd.size(); ++a) {
        for (int b = 0; b < a; ++b) {
            least = std::min(least, (place_of(crowd, a, time) - place_of(crowd, b, time)).norm());
        }
    }
    return least;
}

/// How far the ball of the left foot moves while it is down, at the worst of the steps in three seconds.
float worst_slide(const Crowd& crowd, int member) {
    const Skeleton& skeleton = *crowd.figure.skeleton;
    std::vector<Vec3> path;
    for (int tick = 0; tick < 300; ++tick) {
        const Pose pose = member_pose(crowd, member, tick / 100.0);
        path.emplace_back(joint_frames(skeleton, pose)[skeleton.joint("l_metatarsophalangeal_2")].translation());
    }
    const float lowest = std::ranges::min(path, {}, [](const Vec3& point) { return point.y(); }).y();
    float worst = 0;
    Box planted;
    // Within 2 mm of the floor a foot is also landing or leaving: it is down where it is that low 20 ms before and
    // after.
    for (std::size_t tick = 2; tick + 2 < path.size(); ++tick) {
        const bool is_down = std::max(path[tick - 2].y(), path[tick + 2].y()) < lowest + 0.002F;
        planted = is_down ? planted.extend(path[tick]) : Box();
        worst = std::max(worst, planted.isEmpty() ? 0 : planted.sizes().norm());
    }
    return worst;
}

TEST(Crowd, AStreetOfPeopleKeepTheirShapesAndWalkWithoutSlidingOrMeeting) {
    constexpr int count = 80;
    const Scene scene = scene_with({.count = count, .seed = 5, .seconds = 20});
    const Crowd& crowd = crowd_in(scene);
    ASSERT_EQ(crowd.size(), count);
    EXPECT_EQ(duration(scene), 20);

    // Every fifth member is a blend of the others, which are exact.
    float shape_error = 0;
    for (const int member : {0, 4, 9, 14, 79}) {
        const Figure own = solve_body(default_template(), draw_person(default_template(), {}, {}, 5, member)).figure;
        const Figure kept = member_figure(crowd, member);
        EXPECT_EQ(kept.surfaces[0].material.colour, own.surfaces[0].material.colour);
        const auto& positions = own.surfaces[0].mesh.positions;
        float sum = 0;
        for (std::size_t v = 0; v < positions.size(); ++v) {
            sum += (kept.surfaces[0].mesh.positions[v] - positions[v]).norm();
        }
        shape_error = std::max(shape_error, sum / static_cast<float>(positions.size()));
        EXPECT_LT(shape_error, member == 0 ? 1e-5F : 0.002F) << member;
    }
    RecordProperty("mean_shape_error_um", static_cast<int>(shape_error * 1e6));

    std::set<float> rates;
    float slide = 0;
    for (int member = 0; member < count; ++member) {
        const float speed = (place_of(crowd, member, 20) - place_of(crowd, member, 0)).norm() / 20;
        if (speed > 0) {
            EXPECT_NEAR(speed, 1.22, 0.27);
            rates.insert(crowd.loops[member].rate);
            slide = std::max(slide, worst_slide(crowd, member));
        }
    }
    EXPECT_EQ(rates.size(), 74U);
    RecordProperty("slide_um", static_cast<int>(slide * 1e6));
    EXPECT_LT(slide, 0.005F);
    for (int second = 0; second <= 20; ++second) {
        EXPECT_GT(least_gap(crowd, second), 0.7F) << second;
    }
}

TEST(Crowd, ThoseWhoStandHaveRoomAndTheirSolesOnTheFloor) {
    for (const CrowdLayout layout : {CrowdLayout::plaza, CrowdLayout::rows}) {
        const Scene scene = scene_with({.count = 12, .layout = layout});
        EXPECT_EQ(duration(scene), 0);
        EXPECT_GT(least_gap(crowd_in(scene), 0), 0.7F);
        const PlacedCrowd placed = evaluate(scene, 3).crowds.at(0);
        for (const int member : {0, 11}) {
            const Box box =
                bounds(member_drawables(placed, member, member_figure(*placed.crowd, member))[0].world_positions());
            EXPECT_NEAR(box.min().y(), 0, 0.005);
            EXPECT_TRUE(member_bounds(*placed.crowd, member, 3).contains(box));
        }
    }
}

TEST(Crowd, MeasuredPeopleComeFirstAndRaysFindThem) {
    Scene scene = scene_with({.count = 3, .layout = CrowdLayout::rows},
                             {{"Ana", Sex::female, {{"stature", 1.5}}}, {"", Sex::male, {{"stature", 1.95}}}});
    const Crowd& crowd = crowd_in(scene);
    EXPECT_THAT(crowd.names, ::testing::ElementsAre("Ana", "0002", "0003"));
    set_property(scene, 1, "transform.scale", Value::List{2, 2, 2});
    const PlacedCrowd placed = evaluate(scene).crowds.at(0);
    for (const auto& [member, stature] : {std::pair(0, 1.5), {1, 1.95}}) {
        EXPECT_NEAR(bounds(member_figure(crowd, member).surfaces[0].mesh.positions.to_vector()).max().y(), stature,
                    0.002);
        const auto met = cast_ray(placed, {2 * place_of(crowd, member, 0) + Vec3(0, 10, 0.05F), -Vec3::UnitY()});
        ASSERT_TRUE(met);
        EXPECT_EQ(met->member, member);
        EXPECT_NEAR(met->hit.distance, 10 - 2 * stature, 0.1);
    }
    EXPECT_FALSE(cast_ray(placed, {place_of(crowd, 0, 0) + place_of(crowd, 1, 0) + Vec3(0, 2, 9), -Vec3::UnitZ()}));
    EXPECT_EQ(cast_ray(placed, {{9, 2, 0}, -Vec3::UnitX()})->member, 2);
}

TEST(Crowd, ACaptureLoopsWithNoJumpAndGoesAlongTheStreet) {
    const auto capture = std::make_shared<const Clip>(make_walk({5}, solve_body(default_template(), {}).figure));
    const Scene scene = scene_with({.count = 4}, {}, {capture});
    const Crowd& crowd = crowd_in(scene);
    for (int member = 0; member < crowd.size(); ++member) {
        EXPECT_GT(crowd.loops[member].frame_count, 41U);
        const Vec3 travel = place_of(crowd, member, 10) - place_of(crowd, member, 0);
        EXPECT_NEAR(std::abs(travel.z()), 12.2, 3.2);
        EXPECT_NEAR(travel.x(), 0, 0.15);
        std::vector<Affine> before;
        for (int tick = 0; tick < 500; ++tick) {
            const std::vector<Affine> now =
                joint_frames(*crowd.figure.skeleton, member_pose(crowd, member, tick / 50.0));
            for (std::size_t j = 0; j < before.size(); ++j) {
                ASSERT_LT((now[j].translation() - before[j].translation()).norm(), 0.15F) << tick;
            }
            before = now;
        }
    }
}

TEST(Crowd, ItIsTheSameOnOneThreadAndAfterSavingAndRefusesDamage) {
    Scene scene = scene_with({.count = 5});
    Value saved = scene_to_value(scene);
    {
        const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
        EXPECT_EQ(hash_of(scene_to_value(scene_with({.count = 5}))), hash_of(saved));
    }
    const Scene opened = scene_from_value(saved);
    EXPECT_FALSE(any_stale(opened));
    EXPECT_EQ(member_pose(crowd_in(opened), 3, 1.3)[5].rotation, member_pose(crowd_in(scene), 3, 1.3)[5].rotation);

    Crowd damaged = crowd_in(scene);
    damaged.turns.pop_back();
    EXPECT_THAT(error_of([&] { damaged.validate(); }), ::testing::HasSubstr("do not match"));
    set_property(scene, 1, "count", 2);
    EXPECT_EQ(crowd_in(refreshed(scene)).size(), 2);
}

}  // namespace
}  // namespace toile::testing
