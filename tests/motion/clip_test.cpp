#include "toile/motion/clip.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "toile/core/fields.h"

namespace toile::testing {
namespace {

/// A root that turns a quarter and moves a metre each second, and a child that rests.
Clip spinning_stick() {
    const std::vector rotations{turn(0, Vec3::UnitY()), turn(pi / 2, Vec3::UnitY()), turn(pi, Vec3::UnitY())};
    const std::vector<Vec3> translations{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    const Skeleton stick{.joints = {{.name = "root"}, {.name = "tip", .parent = 0, .rest = {Vec3::UnitZ()}}}};
    return {"spin",
            std::make_shared<Skeleton>(stick),
            1,
            3,
            {{ChunkedArray<Quat>(rotations), ChunkedArray<Vec3>(translations)}, {}}};
}

TEST(Curve, StepsRunsStraightOrFollowsItsSlopesAndHoldsItsEnds) {
    // The keys and slopes of t³.
    Curve<float> curve{Interpolation::cubic, {1, 3}, {1, 27}, {3, 27}, {3, 27}};
    EXPECT_NEAR(curve.at(1.5), 3.375, 1e-5);
    EXPECT_EQ(curve.at(0), 1);
    EXPECT_EQ(curve.at(9), 27);
    curve.interpolation = Interpolation::linear;
    EXPECT_EQ(curve.at(1.5), 7.5);
    curve.interpolation = Interpolation::step;
    EXPECT_EQ(curve.at(2.99), 1);
    EXPECT_EQ(curve.at(3), 27);

    const Curve<Quat> turning{.times = {0, 1}, .values = {Quat::Identity(), Quat(-turn(1, Vec3::UnitX()).coeffs())}};
    EXPECT_LT(turning.at(0.5).angularDistance(turn(0.5F, Vec3::UnitX())), 1e-5);
    const Curve<float> backwards{.times = {1, 0}, .values = {0, 0}};
    EXPECT_THAT(error_of([&] { backwards.validate(); }), ::testing::HasSubstr("must rise"));
}

TEST(Clip, InterpolatesBetweenFramesAndHoldsItsEnds) {
    const Clip clip = spinning_stick();
    EXPECT_EQ(clip.duration(), 2);
    const Pose pose = sample(clip, 1.25);
    EXPECT_LT(pose[0].rotation.angularDistance(turn(1.25F * pi / 2, Vec3::UnitY())), 1e-5);
    EXPECT_FLOAT_EQ(pose[0].translation.x(), 1.25F);
    EXPECT_EQ(pose[1].translation, Vec3::UnitZ());
    EXPECT_EQ(sample(clip, -5)[0].translation.x(), 0);
    EXPECT_EQ(sample(clip, 2)[0].translation.x(), 2);
    EXPECT_EQ(sample(clip, 1e30)[0].translation.x(), 2);
}

TEST(Clip, ReadsBackAsSavedAndRefusesTracksOfTheWrongLength) {
    Value saved = to_value(spinning_stick());
    EXPECT_FLOAT_EQ(sample(from_value<Clip>(saved), 0.5)[0].translation.x(), 0.5F);
    saved["frame_count"] = 4;
    EXPECT_THAT(error_of([&] { from_value<Clip>(saved); }), ::testing::HasSubstr("'root' has 3 frames"));
}

}  // namespace
}  // namespace toile::testing
