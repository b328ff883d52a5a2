#include "toile/motion/channel.h"

#include <gtest/gtest.h>

#include "toile/core/error.h"
#include "toile/core/euler.h"
#include "toile/motion/keys.h"

namespace toile {
namespace {

Channel through(std::initializer_list<std::pair<double, double>> points, Interpolation leaves = Interpolation::cubic) {
    Channel channel;
    for (const auto& [time, value] : points) {
        channel.set_value(time, value, leaves);
    }
    return channel;
}

TEST(Channel, TwoHermiteKeysHoldAnyCubic) {
    const auto cubic = [](double t) { return 2 * t * t * t - t * t + 3; };
    const auto slope = [](double t) { return 6 * t * t - 2 * t; };
    Channel channel;
    for (const double t : {2.5, -1.0}) {
        channel.set({t, cubic(t), slope(t), slope(t), Interpolation::cubic, Tangents::aligned});
    }
    for (const double t : {-0.7, 0.0, 1.3, 2.4}) {
        EXPECT_NEAR(channel.at(t), cubic(t), 1e-12);
        EXPECT_NEAR(channel.slope_at(t), slope(t), 1e-12);
    }
}

TEST(Channel, AutomaticSlopesNeverCarryItPastAKey) {
    const Channel channel = through({{0, 0}, {1, 0.1}, {1.1, 5}, {3, 5.1}, {4, 5.1}, {5, 0}});
    for (int step = 0; step < 400; ++step) {
        EXPECT_LE(channel.at(step / 100.0), channel.at((step + 1) / 100.0) + 1e-12);
    }
    EXPECT_DOUBLE_EQ(channel.at(3.5), 5.1);
}

TEST(Channel, AStepFallsOnItsFrameAndALineRunsStraight) {
    EXPECT_EQ(through({{0, 1}, {7.0 / 24, 2}, {1, 3}}, Interpolation::step).at(0.2916666), 2);
    EXPECT_EQ(through({{0, 1}, {7.0 / 24, 2}}, Interpolation::step).at(0.29), 1);
    EXPECT_DOUBLE_EQ(through({{0, 1}, {2, 5}}, Interpolation::linear).at(0.5), 2);
}

TEST(Channel, GoesOnBeyondItsKeysAsItIsTold) {
    Channel channel = through({{1, 0}, {3, 4}}, Interpolation::linear);
    for (const auto& [beyond, early, late] :
         {std::tuple(Beyond::hold, 0, 4), std::tuple(Beyond::linear, -2, 10), std::tuple(Beyond::repeat, 2, 2),
          std::tuple(Beyond::accumulate, -2, 10)}) {
        channel.before = channel.after = beyond;
        EXPECT_DOUBLE_EQ(channel.at(0), early);
        EXPECT_DOUBLE_EQ(channel.at(6), late);
    }
}

TEST(Channel, SplittingAndSplicingLeaveTheRestOfTheCurve) {
    const Channel before = through({{0, 0}, {1, 2}, {2, 3}, {4, -1}});
    Channel split = before;
    split.split(1.4);
    split.split(5);
    Keys keys{{"x", std::make_shared<const PropertyKeys>(PropertyKeys{{before}})}};
    splice_keys(keys, "x", {{through({{0.5, before.at(0.5)}, {1.5, 9}, {3, before.at(3)}})}}, 0.5, 3);
    EXPECT_EQ(split.keys.size(), 6);
    EXPECT_EQ(keys["x"]->at(1.5)[0], 9);
    for (int step = 0; step < 60; ++step) {
        const double time = step / 10.0;
        EXPECT_NEAR(split.at(time), before.at(time), 1e-12);
        if (time <= 0.5 || time >= 3) {
            EXPECT_NEAR(keys["x"]->at(time)[0], before.at(time), 1e-12) << time;
        }
    }
}

TEST(Channel, RefusesKeysThatAreOutOfOrderOrNoNumbers) {
    EXPECT_THROW((Channel{{{.time = 1}, {.time = 1}}}).validate(), Error);
    EXPECT_THROW((Channel{{{.value = std::nan("")}}}).validate(), Error);
    EXPECT_THROW((Channel{{{.time = 1e9}}}).validate(), Error);
}

TEST(RotationKeys, ASpinAboutAnyAxisCountsOnPastFullTurns) {
    for (int axis = 0; axis < 3; ++axis) {
        Numbers object;
        Numbers joint;
        for (int step = 0; step <= 72; ++step) {
            const Quat rotation = turn(radians(10) * static_cast<float>(step), Vec3::Unit(axis));
            object = rotation_numbers(rotation, object);
            joint = joint_numbers({}, {.rotation = rotation}, JointPart::rotation, joint);
            EXPECT_LT(rotation_from(object).angularDistance(rotation), 1e-3);
        }
        EXPECT_NEAR(object[axis], 4 * pi, 1e-3) << axis;
        EXPECT_NEAR(joint[axis], 4 * pi, 1e-3) << axis;
    }
}

TEST(RotationKeys, EulerAnglesGiveTheRotationBackEvenStraightUp) {
    for (const Vec3& angles : {Vec3(0.3F, -2, 1), Vec3(pi / 2, 0.7F, 0.2F), Vec3(-pi / 2, 3, -1), Vec3(2.5F, 1, 1)}) {
        const Quat rotation = from_euler_angles(angles);
        EXPECT_LT(from_euler_angles(euler_angles(rotation)).angularDistance(rotation), 2e-3);
        EXPECT_LT((euler_angles(rotation, angles) - angles).norm(), 2e-3);
    }
}

}  // namespace
}  // namespace toile
