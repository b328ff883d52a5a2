#include <gmock/gmock.h>

#include <random>

#include "support/files.h"
#include "support/stick_figure.h"
#include "toile/io/bvh.h"
#include "toile/motion/curve_fit.h"

namespace toile {
namespace {

struct Capture {
    Skeleton skeleton;
    std::vector<double> times;
    std::vector<Pose> poses;

    explicit Capture(const Clip& clip) : skeleton(*clip.skeleton) {
        for (int frame = 0; frame < clip.frame_count; ++frame) {
            times.push_back(frame * clip.frame_time);
            poses.push_back(pose_at_frame(clip, frame));
        }
    }

    /// A stick figure, whose rest pose `change` changes at each time.
    Capture(double seconds, double rate, const std::function<void(const Skeleton&, float, Pose&)>& change)
        : skeleton(*parse_bvh(testing::stick_figure_bvh()).clip.skeleton), times(even_times(0, seconds, rate)) {
        for (const double time : times) {
            change(skeleton, static_cast<float>(time), poses.emplace_back(rest_pose(skeleton)));
        }
    }

    [[nodiscard]] Pose played(const Keys& keys, double time) const {
        Pose pose = rest_pose(skeleton);
        apply_joint_values(values_at(keys, time), skeleton, pose);
        return pose;
    }

    [[nodiscard]] float distance(const Pose& a, const Pose& b) const {
        const std::vector<Affine> one = joint_frames(skeleton, a);
        const std::vector<Affine> other = joint_frames(skeleton, b);
        float most = 0;
        for (std::size_t j = 0; j < one.size(); ++j) {
            most = std::max(most, (one[j].translation() - other[j].translation()).norm());
        }
        for (const Site& site : skeleton.sites) {
            most = std::max(most, (one[site.joint] * site.offset - other[site.joint] * site.offset).norm());
        }
        return most;
    }

    [[nodiscard]] float error_of(const Keys& keys) const {
        float most = 0;
        for (std::size_t k = 0; k < times.size(); ++k) {
            most = std::max(most, distance(played(keys, times[k]), poses[k]));
        }
        return most;
    }

    [[nodiscard]] FittedKeys fit(const FitSettings& settings = {}) const {
        return fit_poses(skeleton, times, poses, settings);
    }
};

Capture flailing() {
    std::mt19937 random(3);
    std::normal_distribution<float> jitter(0, 5e-4F);
    return {2, 120, [&](const Skeleton& /*skeleton*/, float t, Pose& pose) {
                pose[0].translation = {t, 1 + 0.05F * std::sin(9 * t), 40};
                for (std::size_t j = 0; j < pose.size(); ++j) {
                    const auto phase = static_cast<float>(j);
                    pose[j].rotation =
                        from_rotation_vector({0.6F * std::sin(5 * t + phase) + jitter(random),
                                              0.3F * std::cos(3 * t - phase), 0.4F * std::sin(phase * t)});
                }
            }};
}

TEST(FitPoses, HoldsEveryJointAndEndToAnyTolerance) {
    const Capture capture = flailing();
    std::size_t keys_before = std::numeric_limits<std::size_t>::max();
    for (const double tolerance : {2e-4, 0.005, 0.05, 0.3}) {
        const FittedKeys fitted = capture.fit({.tolerance = tolerance});
        const float error = capture.error_of(fitted.keys);
        EXPECT_LE(error, tolerance);
        EXPECT_GT(error, 0.7 * tolerance) << "it leaves the tolerance unspent";
        EXPECT_NEAR(fitted.max_error, error, 1e-5);
        EXPECT_LT(fitted.key_count, std::exchange(keys_before, fitted.key_count));
    }
}

TEST(FitPoses, KeysAHeadThatTurnsAboutItsOwnBoneAndNothingElse) {
    const Capture capture(2, 60, [](const Skeleton& skeleton, float t, Pose& pose) {
        pose[skeleton.joint("Head")].rotation = turn(std::sin(4 * t), Vec3::UnitY());
    });
    const FittedKeys fitted = capture.fit();
    ASSERT_THAT(fitted.keys, ::testing::ElementsAre(::testing::Key("joints.Head.rotation")));
    EXPECT_EQ(fitted.samples, capture.times.size());
    for (const double time : capture.times) {
        EXPECT_NEAR(fitted.keys.begin()->second->at(time)[1], std::sin(4 * time), radians(5));
    }
}

TEST(FitPoses, LeavesAloneWhatPlaysBeneath) {
    Capture capture = flailing();
    const std::vector<Pose> beneath = capture.poses;
    for (Pose& pose : capture.poses) {
        pose[capture.skeleton.joint("LeftHand")].rotation.setIdentity();
    }
    EXPECT_THAT(fit_poses(capture.skeleton, capture.times, capture.poses, {}, beneath).keys,
                ::testing::ElementsAre(::testing::Key("joints.LeftHand.rotation")));
}

TEST(FitPoses, DoesNotSwingOutBetweenSamplesAfterAJump) {
    const Capture capture(1, 30, [](const Skeleton& skeleton, float t, Pose& pose) {
        pose[skeleton.joint("LeftArm")].rotation = turn(t == 0 ? 0 : -1.5F, Vec3::UnitZ());
    });
    const Keys keys = capture.fit().keys;
    for (const double time : even_times(1.0 / 30, 1, 300)) {
        EXPECT_LT(capture.distance(capture.played(keys, time), capture.poses.back()), 0.008) << time;
    }
}

TEST(FitPoses, FollowsACartwheelThroughTheSingularityOfItsAngles) {
    const Capture capture(2, 60, [](const Skeleton& /*skeleton*/, float t, Pose& pose) {
        pose[0].rotation = turn(2 * pi * t, Vec3::UnitZ()) * turn(0.03F, Vec3::UnitX());
    });
    const FittedKeys fitted = capture.fit();
    EXPECT_LT(fitted.key_count, 40);
    for (std::size_t k = 0; k + 1 < capture.times.size(); ++k) {
        const Quat between = capture.poses[k][0].rotation.slerp(0.5F, capture.poses[k + 1][0].rotation);
        EXPECT_LT(capture.played(fitted.keys, capture.times[k] + 1.0 / 120)[0].rotation.angularDistance(between), 0.01);
    }
}

TEST(FitPoses, HoldsAJointThatRestsAgainstItsLimit) {
    Capture capture(2, 60, [](const Skeleton& skeleton, float t, Pose& pose) {
        pose[skeleton.joint("LeftLeg")].rotation = turn(std::clamp(2 * std::sin(5 * t), 0.0F, 1.5F), Vec3::UnitX());
    });
    capture.skeleton.joints[capture.skeleton.joint("LeftLeg")].limits = {.upper = {1.5F, 0, 0}};
    EXPECT_LE(capture.error_of(capture.fit().keys), 0.005);
}

class CorpusThinning : public testing::CorpusTest {};

TEST_F(CorpusThinning, KeepsUnderATenthOfAWalkAtFiveMillimetres) {
    const Capture walk(read_bvh(corpus("bvh/cmu_12_01_walk.bvh")).clip);
    for (const bool smooth : {false, true}) {
        const FittedKeys fitted = walk.fit({.tolerance = 0.005, .smooth = smooth});
        EXPECT_LE(walk.error_of(fitted.keys), 0.005);
        EXPECT_LE(fitted.samples, 96 * walk.times.size());
        EXPECT_LE(10 * fitted.key_count, fitted.samples);
    }
}

TEST_F(CorpusThinning, HoldsTheToleranceInEveryFile) {
    for (const auto& file : std::filesystem::directory_iterator(corpus("bvh"))) {
        if (file.path().extension() == ".bvh") {
            const Capture capture(read_bvh(file.path()).clip);
            EXPECT_LE(capture.error_of(capture.fit().keys), 0.005) << file.path();
        }
    }
}

}  // namespace
}  // namespace toile
