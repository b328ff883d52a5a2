#include "toile/motion/walk.h"

#include <gmock/gmock.h>

#include "playback.h"
#include "support/files.h"

namespace toile::testing {
namespace {

TEST(Walk, GoesExactlyTheDistanceAndStandsAtBothEnds) {
    for (const double distance : {0.05, 0.5, 0.7, 1.3, 4.0, 30.0}) {
        const Playback walk(make_walk({distance}, human()));
        for (const char* joint : {"humanoid_root", "l_talocrural", "r_talocrural", "skullbase", "l_radiocarpal"}) {
            const Vec3 travel = walk.place(joint, walk.last()) - walk.place(joint, 0);
            EXPECT_LT((travel - Vec3(0, 0, distance)).norm(), 1e-3) << joint << " over " << distance;
            EXPECT_LT((walk.place(joint, 1) - walk.place(joint, 0)).norm(), 1e-4);
            EXPECT_LT((walk.place(joint, walk.last()) - walk.place(joint, walk.last() - 1)).norm(), 1e-4);
        }
    }
}

TEST(Walk, AlwaysHasAFootPlantedOnTheFloor) {
    for (const Build build : {Build::average, Build::short_and_slight, Build::tall_and_heavy}) {
        const FloorRecord feet = watch_feet(human(build), make_walk({3}, human(build)));
        EXPECT_LT(feet.deepest, 0.008);
        EXPECT_LT(feet.greatest_gap, 0.004);
        EXPECT_LT(feet.usual_slide, 0.001);
    }
}

// The ranges are those of clinical gait analysis for adults at a comfortable speed.
TEST(Walk, MovesItsJointsAsPeopleDo) {
    const Playback walk(make_walk({8}, human()));
    const int first = walk.last() / 3;
    const int last = 2 * first;
    Box hips;
    Box angles;  // of the hip, the knee, and the foot on the floor; forward flexion and toes up are positive
    float arm_with_leg = 0;
    for (int frame = first; frame < last; ++frame) {
        hips.extend(walk.place("humanoid_root", frame));
        const Vec3 thigh = walk.direction("l_hip", "l_knee", frame);
        angles.extend(Vec3(degrees(std::asin(thigh.z())),
                           degrees_between(thigh, walk.direction("l_knee", "l_talocrural", frame)),
                           degrees(std::asin((walk.rotation("l_talocrural", frame) * Vec3::UnitZ()).y()))));
        arm_with_leg += walk.direction("l_shoulder", "l_radiocarpal", frame).z() *
                        walk.direction("l_hip", "l_talocrural", frame).z();
    }
    EXPECT_NEAR(hips.sizes().z() / ((last - first) * walk.clip.frame_time), 1.25, 0.25);
    EXPECT_NEAR(hips.sizes().y(), 0.035, 0.02);
    EXPECT_NEAR(hips.sizes().x(), 0.04, 0.02);
    EXPECT_NEAR(angles.max().x(), 26, 7);
    EXPECT_NEAR(angles.min().x(), -16, 8);
    EXPECT_NEAR(angles.max().y(), 60, 8);
    EXPECT_LT(angles.min().y(), 12);
    EXPECT_NEAR(angles.max().z(), 20, 8);
    EXPECT_NEAR(angles.min().z(), -62, 12);
    EXPECT_LT(arm_with_leg, 0);
}

TEST(Walk, KeepsAHeavyBodysArmsOutOfIt) {
    const Figure& figure = human(Build::tall_and_heavy);
    const Clip walk = make_walk({3}, figure);
    for (int frame = 0; frame < walk.frame_count; frame += 23) {
        EXPECT_EQ(arm_vertices_in_body(figure, walk, frame, 0.01F), 0) << frame;
    }
}

TEST(Walk, CarriesBodiesOfLowLevelsTheWholeWay) {
    for (const int level : {0, 1, 2}) {
        const Playback walk(make_walk({2}, human(Build::average, level)));
        walk.clip.validate();
        EXPECT_NEAR((walk.place("humanoid_root", walk.last()) - walk.place("humanoid_root", 0)).z(), 2, 1e-3);
    }
}

TEST(Walk, RefusesADistanceOutOfRange) {
    for (const double distance : {0.0, -3.0, 1e6, std::nan("")}) {
        EXPECT_THAT(error_of([&] { return make_walk({distance}, human()); }), ::testing::HasSubstr("0.05 m to 1000 m"));
    }
}

}  // namespace
}  // namespace toile::testing
