#include "toile/motion/transfer.h"

#include <gmock/gmock.h>

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "actor.h"
#include "playback.h"
#include "support/files.h"
#include "toile/motion/retarget.h"
#include "toile/motion/walk.h"
#include "toile/rig/transforms.h"

namespace toile::testing {
namespace {

/// A T-posed humanoid whose joints have axes of their own, in centimetres under a scale of 0.01.
Figure stranger() {
    Skeleton skeleton = *exercise({.unit = 100}).skeleton;
    const std::vector<Affine> places = joint_frames(skeleton, rest_pose(skeleton));
    std::vector<Affine> frames;
    for (Joint& joint : skeleton.joints) {
        const auto number = static_cast<float>(frames.size());
        frames.push_back(places[frames.size()] * turn(number, Vec3(1, number, -2).normalized()));
        joint.rest = joint.parent < 0 ? composed({.scale = Vec3::Constant(0.01F)}, decomposed(frames.back()))
                                      : decomposed(frames[joint.parent].inverse() * frames.back());
    }
    skeleton.sites.clear();
    return {std::make_shared<Skeleton>(skeleton), rest_pose(skeleton)};
}

TEST(ActedBy, WalksAHumanoidOfAnyNamesAxesAndUnit) {
    const Playback walk(acted_by(stranger(), [](const Figure& figure) { return make_walk({3}, figure); }));
    EXPECT_NEAR(walk.place("Hips", walk.last()).z() - walk.place("Hips", 0).z(), 3, 0.01);
    for (int frame = 0; frame <= walk.last(); frame += 10) {
        EXPECT_LT(degrees_between(walk.direction("LeftArm", "LeftForeArm", frame), -Vec3::UnitY()), 35);
        EXPECT_LT(degrees_between(walk.direction("Hips", "Head", frame), Vec3::UnitY()), 12);
    }
}

TEST(ActedBy, GivesAStrangerTheActorsPoseAndAHumanThatAgain) {
    const Playback actor(exercise({}));
    const Playback copy(acted_by(stranger(), [&](const Figure& figure) { return retarget(actor.clip, figure); }));
    const Playback again(retarget(copy.clip, human()));
    for (int frame = 0; frame <= actor.last(); frame += 10) {
        const Vec3 forearm = actor.direction("RightForeArm", "RightHand", frame);
        const Vec3 thigh = actor.direction("LeftUpLeg", "LeftLeg", frame);
        EXPECT_LT(degrees_between(copy.direction("RightForeArm", "RightHand", frame), forearm), 5);
        EXPECT_LT(degrees_between(copy.direction("LeftUpLeg", "LeftLeg", frame), thigh), 8);
        EXPECT_LT(degrees_between(again.direction("l_hip", "l_knee", frame), thigh), 12);
    }
}

/// As a user draws it: numbered joints, no toes, and knees that bend a little the wrong way for one that faces +Z.
Skeleton drawn(const std::string& at_plus_x, const std::string& at_minus_x) {
    Skeleton skeleton{.joints = {{"j0", -1, {{0, 1, 0}}}, {"j1", 0, {{0, 0.5F, 0}}}, {"j2", 1, {{0, 0.2F, 0}}}}};
    for (const float x : {1.0F, -1.0F}) {
        const auto add_limb = [&](const std::string& name, int parent, const std::vector<Vec3>& bones) {
            for (std::size_t k = 0; k < bones.size(); ++k) {
                skeleton.joints.push_back(
                    {(x > 0 ? at_plus_x : at_minus_x) + name + std::to_string(k), parent, {bones[k]}});
                parent = static_cast<int>(skeleton.joints.size()) - 1;
            }
        };
        add_limb("a", 1, {{0.2F * x, 0, 0}, {0.3F * x, 0, 0}, {0.27F * x, 0, 0}});
        add_limb("b", 0, {{0.1F * x, -0.05F, 0}, {0, -0.45F, -0.06F}, {0, -0.42F, 0.06F}});
    }
    return skeleton;
}

/// Whether the hip that was drawn at +X walks on the left, which is +X too.
bool walks_as_drawn(const Skeleton& skeleton, std::vector<Surface> skin = {}) {
    const Figure figure{std::make_shared<Skeleton>(skeleton), rest_pose(skeleton), std::move(skin)};
    const Playback walk(acted_by(figure, [](const Figure& actor) { return make_walk({1}, actor); }));
    return walk.place(skeleton.joints[6].name, 0).x() > walk.place(skeleton.joints[12].name, 0).x();
}

TEST(ActedBy, FacesAsFeetNamesOrConventionSayWhereKneesHardlyBend) {
    EXPECT_TRUE(walks_as_drawn(drawn("l_", "r_")));
    EXPECT_TRUE(walks_as_drawn(drawn("p", "q")));
    EXPECT_FALSE(walks_as_drawn(drawn("r_", "l_")));

    Topology sole;
    sole.add_face(std::array<Index, 3>{0, 1, 2});
    const std::vector<Vec3> points{{0.05F, 0, -0.06F}, {0.15F, 0, -0.06F}, {0.1F, 0, 0.2F}};
    const Surface foot{.mesh = {std::make_shared<const Topology>(sole), ChunkedArray<Vec3>(points)},
                       .weights = std::make_shared<const Weights>(3, Influences{{8}, {1}})};
    EXPECT_TRUE(walks_as_drawn(drawn("r_", "l_"), {foot}));
}

TEST(ActedBy, FindsLimbsPastAHelperOnOneSide) {
    Skeleton unnamed = drawn("p", "q");
    unnamed.joints.push_back({.name = "half", .parent = 6, .drive = Drive{.source = 7, .share = 0.5F}});
    EXPECT_TRUE(walks_as_drawn(unnamed));
    Skeleton named = drawn("l_", "r_");
    named.joints.push_back({.name = "half", .parent = 6});
    EXPECT_TRUE(walks_as_drawn(named));
}

TEST(ActedBy, RefusesASkeletonWithNoLimbs) {
    const auto stick = std::make_shared<Skeleton>(Skeleton{.joints = {{.name = "root"}}});
    EXPECT_THAT(error_of([&] { check_humanoid(stick); }), ::testing::HasSubstr("two arms and two legs"));
}

TEST(OnEditedSkeleton, MovesAJointAsBeforeOnceItsStillParentIsGone) {
    const Transform still{Vec3(1, 2, 3), turn(1, Vec3::UnitZ()), Vec3::Constant(2)};
    const Skeleton before{.joints = {{"gone", -1, still}, {"kept", 0, {Vec3::UnitX()}}}};
    Clip clip{.skeleton = std::make_shared<Skeleton>(before), .tracks = {{}, {}}};
    clip.set_duration(1);
    const std::vector<Vec3> steps{Vec3::UnitY(), Vec3::UnitZ()};
    clip.tracks[1].translation_curve =
        std::make_shared<Curve<Vec3>>(Interpolation::cubic, std::vector{0.0F, 1.0F}, steps, steps, steps);
    const Skeleton after{.joints = {{"new"}, {"kept", -1, composed(still, before.joints[1].rest)}}};

    const Clip moved = on_edited_skeleton(clip, std::make_shared<Skeleton>(after));
    EXPECT_TRUE(joint_frames(after, sample(moved, 0.3))[1].isApprox(joint_frames(before, sample(clip, 0.3))[1], 1e-5F));
}

}  // namespace
}  // namespace toile::testing
