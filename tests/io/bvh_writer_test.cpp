#include "toile/io/bvh_writer.h"

#include <gmock/gmock.h>

#include <sstream>

#include "support/files.h"
#include "toile/io/bvh.h"

namespace toile {
namespace {

using Posing = std::function<void(float, Pose&)>;

constexpr int frames = 90;

std::vector<Affine> frames_at(const Skeleton& skeleton, const Posing& posing, int frame) {
    Pose pose = rest_pose(skeleton);
    posing(static_cast<float>(frame) / 30, pose);
    return joint_frames(skeleton, pose);
}

std::string written(const Skeleton& skeleton, const Posing& posing) {
    return encode_bvh(skeleton, {frames, 1.0 / 30, [&](int frame) { return frames_at(skeleton, posing, frame); }});
}

/// `names` are those that the joints have in the file.
void expect_same_places(const Skeleton& skeleton, const Posing& posing, const std::vector<std::string>& names) {
    const Clip read = parse_bvh(written(skeleton, posing)).clip;
    ASSERT_EQ(read.frame_count, frames);
    EXPECT_NEAR(read.frame_time, 1.0 / 30, 1e-8);
    for (int frame = 0; frame < frames; ++frame) {
        const std::vector<Affine> wanted = frames_at(skeleton, posing, frame);
        const std::vector<Affine> got = joint_frames(*read.skeleton, pose_at_frame(read, frame));
        for (std::size_t j = 0; j < names.size(); ++j) {
            const Affine& joint = got[read.skeleton->joint(names[j])];
            ASSERT_LT((joint.translation() - wanted[j].translation()).norm(), 1e-4) << names[j] << " at " << frame;
            if (const auto& tip = skeleton.joints[j].tip) {
                const Site& end = read.skeleton->sites.at(read.skeleton->find_site(names[j] + "_end").value());
                ASSERT_LT((joint * end.offset - wanted[j] * *tip).norm(), 1e-4) << names[j] << " at " << frame;
            }
        }
    }
}

/// As other programs make them: turned at rest, in centimetres under a scaled root, and not listed depth first.
Skeleton imported_rig() {
    const Quat askew = turn(1, Vec3(1, 2, 3).normalized());
    return {{{.name = "Armature", .rest = {{0, 1, 0}, turn(-pi / 2, Vec3::UnitX()), Vec3::Constant(0.01F)}},
             {.name = "upper arm", .parent = 0, .rest = {{20, 0, 5}, askew}},
             {.name = "# {tail}\n", .parent = 0, .rest = {{0, -20, 0}}, .tip = Vec3(0, 0, 30)},
             {.name = "upper_arm", .parent = 1, .rest = {{0, 30, 0}, askew}},
             {.name = "手", .parent = 3, .rest = {{0, 25, 0}, askew}, .tip = Vec3(0, 10, 0)}}};
}

const std::vector<std::string> safe_names{"Armature", "upper_arm", "___tail__", "upper_arm_2", "手"};

TEST(BvhWriter, FoldsInRestRotationsAndMakesNamesSafe) {
    const Posing tumbling = [](float t, Pose& pose) {
        pose[0].translation.x() = t;
        for (std::size_t j = 0; j < pose.size(); ++j) {
            const auto phase = static_cast<float>(j);
            pose[j].rotation *= turn(3 * t, Vec3(std::sin(phase), std::cos(2 * phase), t - 1).normalized());
        }
    };
    expect_same_places(imported_rig(), tumbling, safe_names);

    const Clip still = parse_bvh(written(imported_rig(), [](float /*time*/, Pose& /*pose*/) {})).clip;
    for (const Transform& joint : pose_at_frame(still, 0)) {
        EXPECT_LT(joint.rotation.angularDistance(Quat::Identity()), 1e-4);
    }
}

TEST(BvhWriter, KeepsJointsThatSlideOrAreScaledAndSeveralRoots) {
    Skeleton skeleton = imported_rig();
    skeleton.joints[2].parent = -1;
    skeleton.joints[4].tip.reset();
    const Posing stretching = [](float t, Pose& pose) {
        pose[1].scale = Vec3::Constant(1 + t);
        pose[2].translation.z() = t;
        pose[4].translation /= 10;
    };
    expect_same_places(skeleton, stretching, safe_names);
    EXPECT_EQ(written(skeleton, stretching).find("ROOT"), written(skeleton, stretching).rfind("ROOT"));
}

TEST(BvhWriter, NoAngleJumpsInASpinAboutAnyAxis) {
    const Skeleton top{{{.name = "top"}}};
    for (const Vec3& axis : {Vec3(1, 0.02F, 0), Vec3(0, 1, 0.02F), Vec3(0.02F, 0, 1), Vec3(1, 1, 0.03F)}) {
        const std::string text =
            written(top, [&](float t, Pose& pose) { pose[0].rotation = turn(6 * t, axis.normalized()); });
        std::istringstream rows(text.substr(text.find('\n', text.find("Frame Time"))));
        Vec3 before = Vec3::Zero();
        int count = 0;
        for (Vec3 place, angles; rows >> place[0] >> place[1] >> place[2] >> angles[0] >> angles[1] >> angles[2];
             ++count) {
            EXPECT_LT((angles - std::exchange(before, angles)).norm(), 3 * degrees(6.0F / 30)) << axis.transpose();
        }
        EXPECT_EQ(count, frames);
    }
}

TEST(BvhWriter, RefusesWhatCouldNotBeReadBack) {
    EXPECT_THAT(testing::error_of([] { return encode_bvh({}, {}); }), ::testing::HasSubstr("no skeleton"));
    EXPECT_THAT(testing::error_of([] { return encode_bvh(imported_rig(), {.frame_count = 1'000'000}); }),
                ::testing::HasSubstr("too many"));
}

}  // namespace
}  // namespace toile
