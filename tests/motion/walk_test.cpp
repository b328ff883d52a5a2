#include "toile/motion/walk.h"

#include <gmock/gmock.h>

#include "playback.h"
#include "soles.h"
#include "support/files.h"
#include "toile/body/body.h"
#include "toile/motion/transfer.h"
#include "toile/motion/walk_path.h"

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

/// A curve to the left, a stop, a turn back, and a turn on the spot at the end.
Walk winding() {
    return {.path = {{{0, 0.9F}}, {{0.9F, 1.5F}, 0.2}, {{0.1F, 1.2F}}}, .facing = 0};
}

void expect_firm_feet(const Figure& figure, const Walk& walk) {
    const Clip clip = make_walk(walk, figure);
    const SoleRecord soles = watch_soles(figure, clip);
    EXPECT_LT(soles.slide, 0.005);
    EXPECT_LT(soles.sink, 0.005);
    EXPECT_LT(soles.gap, 0.003);
    EXPECT_LT(depth_of_legs(figure, clip, 13), 0.005);
    static SoleRecord worst;
    worst = {std::max(worst.slide, soles.slide), std::max(worst.sink, soles.sink)};
    ::testing::Test::RecordProperty("slide_micrometres", static_cast<int>(1e6F * worst.slide));
    ::testing::Test::RecordProperty("sink_micrometres", static_cast<int>(1e6F * worst.sink));
}

TEST(Walk, NeitherSlidesNorSinksOnBodiesOfAnySize) {
    for (const auto& [stature, mass] : {std::pair(1.5, 45.0), std::pair(1.75, 115.0), std::pair(2.0, 90.0)}) {
        SCOPED_TRACE(stature);
        const BodySpec spec{.sex = stature > 1.6 ? Sex::male : Sex::female,
                            .measurements = {{"stature", stature}, {"mass", mass}}};
        const Figure figure = solve_body(default_template(), spec).figure;
        expect_firm_feet(figure, {2});
        expect_firm_feet(figure, winding());
    }
}

TEST(Walk, NeitherSlidesNorSinksAtAnySpeedOrLevel) {
    Walk hurried = winding();
    hurried.speed = 2.2;
    expect_firm_feet(human(), hurried);
    expect_firm_feet(human(), {.distance = 0.6, .speed = 0.3});
    expect_firm_feet(human(Build::average, 1), {1.5});
    expect_firm_feet(human(Build::average, 2), {1.5});
}

TEST(Walk, NeitherSlidesNorSinksInAnyStyle) {
    for (const NamedStyle& named : walk_styles()) {
        SCOPED_TRACE(named.name);
        expect_firm_feet(human(), {.path = {{{0, 1}}, {{-0.7F, 1.4F}}}, .style = named.style});
    }
}

TEST(Walk, KeepsItsSpeedAndItsPath) {
    constexpr float radius = 4;
    Walk walk{.start = 1};
    for (int k = 1; k <= 6; ++k) {
        const float angle = radians(20) * static_cast<float>(k);
        walk.path.push_back({radius * Vec2(1 - std::cos(angle), std::sin(angle))});
    }
    for (const double speed : {0.6, 1.3, 2.0}) {
        walk.speed = speed;
        const Playback played(make_walk(walk, human()));
        const auto angle_at = [&](int frame) {
            const Vec3 hips = played.place("humanoid_root", frame);
            EXPECT_NEAR(std::hypot(hips.x() - radius, hips.z()), radius, 0.15);
            return std::atan2(hips.z(), radius - hips.x());
        };
        const int first = played.last() * 2 / 5;
        const int last = played.last() * 3 / 4;
        EXPECT_NEAR(radius * (angle_at(last) - angle_at(first)) / ((last - first) * played.clip.frame_time), speed,
                    0.03 * speed);
        const auto waiting = static_cast<int>(1 / played.clip.frame_time);
        EXPECT_LT((played.place("skullbase", waiting) - played.place("skullbase", 0)).norm(), 1e-4);
    }
}

TEST(Walk, PausesFacingAsItIsToldAndNeverJumps) {
    const Playback walk(make_walk({.path = {{{0, 1.5F}, 2, radians(90)}, {{0, 0}}}}, human()));
    int standing = 0;
    for (int frame = 2; frame <= walk.last(); ++frame) {
        for (const char* joint : {"humanoid_root", "skullbase", "l_knee", "r_talocrural", "l_radiocarpal"}) {
            const Vec3 jolt =
                walk.place(joint, frame) - 2 * walk.place(joint, frame - 1) + walk.place(joint, frame - 2);
            ASSERT_LT(jolt.norm(), 0.02) << joint << " at " << frame;
        }
        const bool is_still = (walk.place("skullbase", frame) - walk.place("skullbase", frame - 1)).norm() < 1e-5F;
        standing += is_still && (walk.rotation("humanoid_root", frame) * Vec3::UnitZ()).x() > 0.9999F ? 1 : 0;
    }
    EXPECT_NEAR(standing * walk.clip.frame_time, 2, 0.25);
}

TEST(Walk, LooksIntoATurnBeforeItsHipsDo) {
    const Playback walk(make_walk({.path = {{{0, 2}}, {{2, 2}}}}, human()));
    const auto turned_at = [&](const char* joint) {
        int frame = 0;
        while (frame < walk.last() && (walk.rotation(joint, frame) * Vec3::UnitZ()).x() < 0.7F) {
            ++frame;
        }
        return frame * walk.clip.frame_time;
    };
    EXPECT_LT(turned_at("skullbase"), turned_at("humanoid_root") - 0.2);
}

TEST(Walk, EachSliderChangesWhatItNames) {
    const auto spread = [](const WalkStyle& style, const char* joint) {
        const Playback walk(make_walk({.distance = 5, .style = style}, human()));
        Box box;
        for (int frame = walk.last() / 3; frame < 2 * walk.last() / 3; ++frame) {
            box.extend(walk.place(joint, frame) - Vec3(0, 0, walk.place("humanoid_root", frame).z()));
        }
        return box;
    };
    const Box hips = spread({}, "humanoid_root");
    EXPECT_GT(spread({.bounce = 2.5F}, "humanoid_root").sizes().y(), 1.6F * hips.sizes().y());
    EXPECT_LT(spread({.bounce = 0}, "humanoid_root").sizes().y(), 0.4F * hips.sizes().y());
    EXPECT_GT(spread({.hip_sway = 3}, "humanoid_root").sizes().x(), 1.6F * hips.sizes().x());
    EXPECT_LT(spread({.crouch = 1}, "humanoid_root").max().y(), hips.min().y() - 0.05F);
    EXPECT_LT(spread({.arm_swing = 0}, "l_radiocarpal").sizes().z(), 0.3F * spread({}, "l_radiocarpal").sizes().z());
    EXPECT_GT(spread({.lean = 0.4F}, "skullbase").min().z(), spread({}, "skullbase").max().z() + 0.1F);
    EXPECT_GT(spread({.foot_lift = 1}, "l_knee").max().y(), spread({}, "l_knee").max().y() + 0.1F);
    EXPECT_GT(spread({.width = 2}, "l_talocrural").min().x(), spread({}, "l_talocrural").min().x() + 0.04F);

    // The step off a sore left leg, which the right foot takes, is the short one.
    const auto prints = plan_walk({.distance = 5, .style = {.limp = 1}}, human()).footprints;
    ASSERT_EQ(prints.at(4).side, 1);
    EXPECT_LT(prints[4].heel.y() - prints[3].heel.y(), 0.8F * (prints[5].heel.y() - prints[4].heel.y()));
}

TEST(Walk, KeepsTheToesOfAFootWithNoToeJointOutOfTheFloor) {
    Figure figure = human(Build::average, 1);
    auto skeleton = std::make_shared<Skeleton>(*figure.skeleton);
    for (const char* toes : {"l_metatarsophalangeal_2", "r_metatarsophalangeal_2"}) {
        skeleton->joints[skeleton->joint(toes)].name += "_end";
    }
    figure.skeleton = skeleton;
    const SoleRecord soles =
        watch_soles(figure, acted_by(figure, [](const Figure& actor) { return make_walk({2}, actor); }));
    EXPECT_LT(soles.sink, 0.005);
    EXPECT_LT(soles.slide, 0.005);
}

TEST(Walk, RefusesADistanceOutOfRange) {
    for (const double distance : {0.0, -3.0, 1e6, std::nan("")}) {
        EXPECT_THAT(error_of([&] { return make_walk({distance}, human()); }), ::testing::HasSubstr("0.05 m to 1000 m"));
    }
}

}  // namespace
}  // namespace toile::testing
