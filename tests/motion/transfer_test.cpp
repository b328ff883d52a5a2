#include "toile/motion/transfer.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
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
