#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "toile/core/fields.h"
#include "toile/skin/fix_tools.h"
#include "toile/skin/volume.h"

namespace toile {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr int around = 24;
constexpr int rings = 41;
constexpr float thickness = 0.05F;
constexpr int left_elbow = 1;
constexpr int right_elbow = 2;

/// A tube from Y = -0.3 to 0.3 at `x`, whose upper half follows `joint`.
Surface tube(float x, int joint, float radius = thickness, bool capped = true) {
    Topology topology;
    std::vector<Vec3> positions;
    Weights weights;
    std::array<std::vector<Index>, 2> caps;
    for (Index ring = 0; ring < rings; ++ring) {
        const float y = 0.015F * static_cast<float>(ring) - 0.3F;
        const float share = smoothstep(-0.06F, 0.06F, y);
        for (Index k = 0; k < around; ++k) {
            const float angle = 2 * pi * static_cast<float>(k) / around;
            positions.emplace_back(x + radius * std::cos(angle), y, radius * std::sin(angle));
            weights.push_back(make_influences(std::array{std::pair(0, 1 - share), std::pair(joint, share)}));
            const Index here = ring * around + k;
            const Index next = ring * around + (k + 1) % around;
            if (ring + 1 < rings) {
                topology.add_face(std::array{here, here + around, next + around, next});
            } else {
                caps[0].push_back(k);
                caps[1].insert(caps[1].begin(), here);
            }
        }
    }
    for (std::size_t end = 0; capped && end < 2; ++end) {
        topology.add_face(caps.at(end));
    }
    return {.mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)},
            .weights = std::make_shared<const Weights>(weights)};
}

/// The right elbow's axes are turned anyhow, as in files.
Figure arms(std::vector<Surface> surfaces = {tube(0.2F, left_elbow), tube(-0.2F, right_elbow)}) {
    Skeleton skeleton;
    skeleton.joints = {{.name = "root"},
                       {.name = "l_elbow", .parent = 0, .rest = {{0.2F, 0, 0}}},
                       {.name = "r_elbow", .parent = 0, .rest = {{-0.2F, 0, 0}, from_rotation_vector({1, 2, 0.5F})}}};
    return {std::make_shared<const Skeleton>(skeleton), rest_pose(skeleton), std::move(surfaces)};
}

Pose bent(const Figure& figure, const Vec3& angles, int joint = left_elbow) {
    Pose pose = figure.bind_pose;
    pose[joint].rotation = from_rotation_vector(radians(1) * angles) * pose[joint].rotation;
    return pose;
}

std::vector<Vec3> skin_at(Figure figure, const Pose& pose, SkinMethod method = SkinMethod::psd, int surface = 0) {
    figure.method = method;
    return deformed_positions(figure.surfaces[surface], deformations(figure, pose)[surface]);
}

float farthest(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    float most = 0;
    for (std::size_t v = 0; v < a.size(); ++v) {
        most = std::max(most, (a[v] - b[v]).norm());
    }
    return most;
}

/// Degrees between the normals that skinning gives and those of the skinned mesh, at the worst vertex.
float normal_error(const Figure& figure, const Pose& pose) {
    const Surface& surface = figure.surfaces[0];
    const Deformation deformation = deformations(figure, pose)[0];
    std::vector<Vec3> normals = bind_normals(surface);
    std::vector<Vec3> unused = normals;
    add_morphs(deformation.layers, unused, normals);
    const auto truth = vertex_normals(*surface.mesh.topology, deformed_positions(surface, deformation));
    float worst = 0;
    for (Index v = 0; v < normals.size(); ++v) {
        const Vec3 skinned = vertex_matrix(surface, deformation, v).linear().inverse().transpose() * normals[v];
        worst = std::max(worst, degrees(rotation_vector(turn_between(skinned, truth[v])).norm()));
    }
    return worst;
}

/// Fix i moves vertex i.
std::shared_ptr<const FixRegion> markers(const Figure& figure, const std::vector<Vec3>& angles, FixBlend blend) {
    std::vector<Pose> poses;
    Morphs shapes;
    for (const Vec3& at : angles) {
        poses.push_back(bent(figure, at));
        shapes.push_back({.vertices = {static_cast<Index>(shapes.size())}, .offsets = {Vec3::UnitX()}});
    }
    return make_fix_region("markers", figure, std::array{left_elbow}, poses, shapes, blend);
}

/// Pulls the skin of the first surface from a vertex.
SculptedFix pull(Figure& figure, const Pose& pose, Index vertex, const Vec3& by, bool mirror = false) {
    const Vec3 from = skin_at(figure, pose, figure.method)[vertex];
    return sculpt_fix(figure, {pose}, FixBrush::grab, {.points = {from, from + by}, .mirror = mirror});
}

constexpr Index at_elbow = 20 * around;

class Blending : public ::testing::TestWithParam<FixBlend> {
protected:
    Figure figure = arms();
    /// Two of them nearly coincide.
    std::vector<Vec3> angles{{40, 0, 0},   {90, 0, 0},  {90.2F, 0, 0}, {150, 0, 0}, {0, 0, 80},
                             {60, 30, 60}, {-70, 0, 0}, {0, 178, 0},   {20, -90, 0}};
    std::shared_ptr<const FixRegion> region = markers(figure, angles, GetParam());
};

TEST_P(Blending, GivesEachFixAloneAtItsPoseAndNoneInTheBindPose) {
    EXPECT_THAT(fix_weights(*region, figure, figure.bind_pose), ::testing::Each(0));
    for (std::size_t i = 0; i < angles.size(); ++i) {
        std::vector<float> alone(angles.size(), 0);
        alone[i] = 1;
        EXPECT_THAT(fix_weights(*region, figure, bent(figure, angles[i])),
                    ::testing::Pointwise(::testing::FloatNear(1e-5F), alone));
    }
}

TEST_P(Blending, NeverOvershootsOrJumps) {
    std::seed_seq seed{1};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> any(-180, 180);
    for (int path = 0; path < 20; ++path) {
        const Vec3 end{any(random), any(random), any(random)};
        std::vector<float> before(angles.size(), 0);
        for (int step = 0; step <= 1000; ++step) {
            const auto weights = fix_weights(*region, figure, bent(figure, end * static_cast<float>(step) / 1000));
            ASSERT_GE(std::ranges::min(weights), 0);
            ASSERT_LE(std::accumulate(weights.begin(), weights.end(), 0.0F), 1 + 1e-6F);
            ASSERT_THAT(weights, ::testing::Pointwise(::testing::FloatNear(0.1F), before));
            before = weights;
        }
    }
}

TEST_P(Blending, TakesTheLastOfEqualPosesAndAFixAtTheBindPose) {
    const auto twice = markers(figure, {{50, 0, 0}, {0, 0, 0}, {50, 0, 0}}, GetParam());
    EXPECT_THAT(twice->fixes.shapes()->front().vertices, ElementsAre(2));
    EXPECT_THAT(fix_weights(*twice, figure, figure.bind_pose), ElementsAre(0, 1));
}

INSTANTIATE_TEST_SUITE_P(PoseFixes, Blending, ::testing::Values(FixBlend::radial, FixBlend::nearest));

TEST(PoseFixes, AFixGrowsOnTheWayToItsPoseAndStaysAwayFromOtherDirections) {
    const Figure figure = arms();
    const auto region = markers(figure, {{90, 0, 0}}, FixBlend::radial);
    const auto weight = [&](const Vec3& angles) { return fix_weights(*region, figure, bent(figure, angles))[0]; };
    for (int angle = 5; angle < 90; angle += 5) {
        EXPECT_LT(weight(angle * Vec3::UnitX()), weight((angle + 5) * Vec3::UnitX()));
    }
    EXPECT_GT(weight({130, 0, 0}), 0.8F);
    EXPECT_EQ(weight({-60, 0, 0}), 0);
    EXPECT_LT(weight({0, 0, 90}), 0.03F);
}

TEST(PoseFixes, AShapeGivesThePosedMeshAndItsNormals) {
    Figure figure = arms();
    const Pose pose = bent(figure, {100, 20, 0});
    std::vector<Vec3> moves = skin_at(figure, pose);
    const std::vector<Vec3> wanted = skin_at(figure, pose, SkinMethod::dqs);
    std::ranges::transform(wanted, moves, moves.begin(), std::minus());
    const float before = normal_error(figure, pose);
    figure.surfaces[0].fixes = {
        make_fix_region("elbow", figure, std::array{left_elbow}, {&pose, 1}, {make_fix_shape(figure, 0, pose, moves)})};
    EXPECT_LT(farthest(skin_at(figure, pose), wanted), 1e-5F);
    EXPECT_LT(normal_error(figure, pose), before);
}

TEST(PoseFixes, CopiesThatAreReadShareTheirShapesAndDamagedOnesAreRefused) {
    Figure figure = arms();
    const auto region = markers(figure, {{40, 0, 0}, {90, 0, 0}}, FixBlend::radial);
    const Value saved = parse_bundle(Blob::of(to_bundle(to_value(*region))));
    EXPECT_EQ(from_value<FixRegion>(saved).fixes.shapes(), region->fixes.shapes());

    Value damaged = saved;
    damaged["joints"] = Value::List{"l_elbow", "r_elbow"};
    EXPECT_THAT([&] { from_value<FixRegion>(damaged); }, ThrowsMessage<Error>(HasSubstr("do not match its joints")));
    const std::string packed(saved.at("fixes").at("packed").blob().view());
    for (const std::string& bytes : {packed.substr(0, packed.size() - 3), packed.substr(0, 20), std::string()}) {
        damaged = saved;
        damaged["fixes"]["packed"] = Blob::of(bytes);
        EXPECT_THROW(from_value<FixRegion>(damaged), Error);
    }
    const std::array turns{Quat::Identity()};
    EXPECT_THROW(FixSet(turns, {{.vertices = {0}, .offsets = {Vec3::Constant(NAN)}}}), Error);
    EXPECT_THROW(FixSet(std::array{Quat(0, 0, 0, 0)}, Morphs(1)), Error);
    figure.surfaces[0].fixes = {std::make_shared<const FixRegion>(
        FixRegion{"far", {"l_elbow"}, FixSet(turns, {{.vertices = {99999}, .offsets = {Vec3::Ones()}}})})};
    EXPECT_THAT([&] { figure.surfaces[0].validate(); }, ThrowsMessage<Error>(HasSubstr("not there")));
}

TEST(SkinVolume, ATwistedTubeLosesWhatItsSectionsDoWhetherOrNotItIsClosed) {
    // A quarter turn leaves a section with share w of the joint 1 - 2w(1 - w) of its area.
    const double section = around / 2.0 * thickness * thickness * std::sin(2 * pi / around);
    const double lost = section * 0.12 * 2 * (1.0 / 2 - 13.0 / 35);
    for (const bool capped : {true, false}) {
        const Figure figure = arms({tube(0.2F, left_elbow, thickness, capped)});
        Pose pose = bent(figure, {0, 90, 0});
        pose[0] = {{5, 1, 2}, from_rotation_vector({1, 0, 1})};
        const SkinVolume measured = skin_volume(figure, pose);
        EXPECT_EQ(measured.closed, capped);
        EXPECT_NEAR(measured.volume, section * 0.6, 1e-7);
        EXPECT_NEAR(measured.lost[0], lost, 0.2 * lost);
        EXPECT_NEAR(measured.lost[0] - measured.lost[1], lost, 0.05 * lost);
        ASSERT_EQ(measured.joints.size(), 1);
        EXPECT_NEAR(measured.joints[0].lost[0], measured.lost[0], 1e-7);
    }
}

TEST(SolveFixes, KeepTheVolumeOfALimbInAnOpenSleeveAndMendItsNormals) {
    Figure figure = arms({tube(0.2F, left_elbow), tube(0.2F, left_elbow, 0.056F, false)});
    const std::vector<SolvedJoint> solved = solve_fixes(figure);
    EXPECT_GT(solved[left_elbow].fixes, 0);
    EXPECT_EQ(solved[right_elbow].skipped, "bends no skin");
    for (const Vec3& angles : {Vec3(120, 0, 0), Vec3(0, 0, -100), Vec3(55, 0, 60), Vec3(0, 110, 0)}) {
        const Pose pose = bent(figure, angles);
        const VolumeLosses lost = skin_volume(figure, pose).lost;
        EXPECT_LT(std::abs(lost[2]), lost[0] / 4) << angles.transpose();
        EXPECT_LE(farthest(skin_at(figure, pose), skin_at(figure, pose, SkinMethod::eigenskin)), 0.001F);
    }
    EXPECT_LT(normal_error(figure, bent(figure, {90, 0, 0})), 3);
    EXPECT_EQ(skin_at(figure, figure.bind_pose), skin_at(figure, figure.bind_pose, SkinMethod::lbs));
}

TEST(SolveFixes, LeaveRigidPartsAloneAndCanBeCancelled) {
    Figure figure = arms();
    Progress progress;
    progress.cancel();
    EXPECT_THROW(solve_fixes(figure, {}, progress), Cancelled);
    for (const int s : {0, 1}) {
        figure.surfaces[s].weights =
            std::make_shared<const Weights>(around * rings, make_influences(std::array{std::pair(s + 1, 1.0F)}));
    }
    EXPECT_THAT(solve_fixes(figure), ::testing::Each(::testing::Field(&SolvedJoint::fixes, 0)));
}

TEST(SculptFix, ShowsEachStrokeExactlyOnTopOfWhatWasThere) {
    Figure figure = arms();
    solve_fixes(figure, std::array{left_elbow});
    const std::size_t stock = list_fixes(figure, figure.bind_pose).size();
    const Vec3 by{0.01F, 0.004F, 0};
    std::vector<std::pair<Pose, std::vector<Vec3>>> seen;
    for (const float angle : {140.0F, 70.0F, 70.0F}) {
        const Pose pose = bent(figure, {angle, 0, 0});
        const std::vector<Vec3> before = skin_at(figure, pose);
        EXPECT_THAT(pull(figure, pose, at_elbow, by).joints, ElementsAre(left_elbow));
        const std::vector<Vec3> after = skin_at(figure, pose);
        EXPECT_LT((after[at_elbow] - before[at_elbow] - by).norm(), 1e-5F);
        EXPECT_NEAR(farthest(after, before), by.norm(), 1e-5F);
        EXPECT_LE(farthest(after, skin_at(figure, pose, SkinMethod::eigenskin)), 0.001F);
        seen.emplace_back(pose, after);
    }
    EXPECT_LT(farthest(skin_at(figure, seen[0].first), seen[0].second), 1e-5F);
    const std::vector<FixEntry> list = list_fixes(figure, seen[2].first);
    ASSERT_EQ(list.size(), stock + 2);
    EXPECT_EQ(list.back().label, "l_elbow 70°");
    EXPECT_NEAR(list.back().weight, 1, 1e-5F);

    remove_fix(figure, list.back().region, 2);
    EXPECT_LT(farthest(skin_at(figure, seen[0].first), seen[0].second), 1e-5F);
    remove_fix(figure, list.back().region, 1);
    EXPECT_EQ(figure.surfaces[0].fixes.size(), 1);
    EXPECT_THAT([&] { remove_fix(figure, "l_elbo"); }, ThrowsMessage<Error>(HasSubstr("did you mean 'l_elbow'")));
}

TEST(SculptFix, AStrokeInADeepCreaseIsNoLargerAtALesserBend) {
    Figure figure = arms();
    pull(figure, bent(figure, {150, 0, 0}), at_elbow + around / 4, {0, 0, 0.01F});
    for (int angle = 0; angle <= 175; angle += 5) {
        const Pose pose = bent(figure, angle * Vec3::UnitX());
        EXPECT_LE(farthest(skin_at(figure, pose), skin_at(figure, pose, SkinMethod::lbs)), 0.01001F) << angle;
    }
}

TEST(SculptFix, SmoothingTakesDownABump) {
    Figure figure = arms();
    const Pose pose = bent(figure, {60, 0, 0});
    constexpr Index on_arm = 10 * around;
    const Vec3 plain = skin_at(figure, pose)[on_arm];
    const Vec3 top = plain + Vec3(0.01F, 0, 0);
    sculpt_fix(figure, {pose}, FixBrush::grab, {.points = {plain, top}, .radius = 0.02F});
    EXPECT_THAT(sculpt_fix(figure, {pose}, FixBrush::smooth, {.points = {top}}).joints, ElementsAre(left_elbow));
    EXPECT_LT((skin_at(figure, pose)[on_arm] - plain).norm(), 0.005F);
    EXPECT_EQ(list_fixes(figure, pose).size(), 1);
}

TEST(SculptFix, AMirroredStrokeHoldsAtTheMirroredPose) {
    Figure figure = arms();
    figure.method = SkinMethod::dqs;
    const Pose left = bent(figure, {70, 10, 30});
    const Pose right = bent(figure, {70, -10, -30}, right_elbow);
    EXPECT_TRUE(pull(figure, left, at_elbow, {0.01F, 0.005F, 0}, true).mirrored);
    EXPECT_EQ(figure.method, SkinMethod::psd);
    const Vec3 image = skin_at(figure, right, SkinMethod::psd, 1)[at_elbow + around / 2];
    EXPECT_LT((Vec3(-image.x(), image.y(), image.z()) - skin_at(figure, left)[at_elbow]).norm(), 1e-5F);
    EXPECT_EQ(skin_at(figure, left, SkinMethod::psd, 1), skin_at(figure, left, SkinMethod::lbs, 1));
}

TEST(SculptFix, PassesOverAControlThatHoldsNoSkin) {
    Figure figure = arms();
    Skeleton skeleton = *figure.skeleton;
    const Index rigid = 5 * around;
    skeleton.joints.push_back({.name = "control", .parent = 0, .rest = {figure.surfaces[0].mesh.positions[rigid]}});
    figure.bind_pose = rest_pose(skeleton);
    figure.skeleton = std::make_shared<const Skeleton>(skeleton);
    Pose pose = bent(figure, {90, 0, 0}, 3);
    EXPECT_THAT([&] { pull(figure, pose, rigid, {0.01F, 0, 0}); }, ThrowsMessage<Error>(HasSubstr("no joint near")));
    pose[left_elbow] = bent(figure, {40, 0, 0})[left_elbow];
    EXPECT_THAT(pull(figure, pose, rigid, {0.01F, 0, 0}).joints, ElementsAre(left_elbow));
}

TEST(SculptFix, SaysWhyItCannot) {
    Figure figure = arms();
    Pose turned_round = figure.bind_pose;
    turned_round[0].rotation = turn(1, Vec3::UnitY());
    EXPECT_THAT([&] { pull(figure, turned_round, at_elbow, Vec3::Ones()); },
                ThrowsMessage<Error>(HasSubstr("bend a joint first")));
    EXPECT_THAT([&] { sculpt_fix(figure, {bent(figure, {50, 0, 0})}, FixBrush::grab, {.points = {Vec3::Ones()}}); },
                ThrowsMessage<Error>(HasSubstr("reaches no vertex")));
    EXPECT_TRUE(figure.surfaces[0].fixes.empty());
}

}  // namespace
}  // namespace toile
