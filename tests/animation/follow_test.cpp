#include "animated.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/character_part.h"
#include "toile/scene/follow_part.h"
#include "toile/scene/solve.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

class FollowThrough : public AnimationTest {
protected:
    /// A figure called Tail: a fixed root, and under it a metre of joints that hang straight down or along `way`.
    void add_tail(int count, const Vec3& way = -Vec3::UnitY(), const std::optional<JointLimits>& limits = {}) {
        const Vec3 bone = way / static_cast<float>(count);
        Skeleton skeleton{{{.name = "root"}}};
        for (int j = 0; j < count; ++j) {
            skeleton.joints.push_back({fmt::format("j{}", j), j, {j == 0 ? Vec3::Zero() : bone}, limits});
        }
        skeleton.joints.back().tip = count > 1 ? std::optional(bone) : std::nullopt;  // or else the site tells
        skeleton.sites.push_back({"tip", count, bone});
        auto part = std::make_shared<CharacterPart>();
        part->figure = {std::make_shared<const Skeleton>(skeleton), rest_pose(skeleton)};
        Scene made;
        made.add({.name = "Tail", .part = part});
        document.reset(made);
    }

    void key(const std::string& name, const std::string& path, double time, const std::string& value,
             const char* interpolation = "cubic") {
        run(fmt::format(
            R"({{"op": "set_key", "object": "{}", "path": "{}", "time": {}, "value": {}, "interpolation": "{}"}})",
            name, path, time, value, interpolation));
    }

    /// Sideways at a steady speed for a second, and then at once still.
    void slide(float speed) {
        key("Tail", "transform.translation", 0, "[0, 0, 0]", "linear");
        key("Tail", "transform.translation", 1, fmt::format("[{}, 0, 0]", speed), "linear");
    }

    /// From where it would be without the simulation.
    [[nodiscard]] Vec3 tip_offset(double time) const {
        const Parent tip{.object = object("Tail").id, .site = "tip"};
        return Moment{scene(), time}.world_from_parent(tip).translation() -
               Moment{scene(), time, Stage::reached}.world_from_parent(tip).translation();
    }

    /// Ana's arm swings forward between the first second and 1.6 s.
    void add_swinging_arm() {
        run(R"({"op": "add_body", "name": "Ana"})");
        key("Ana", "joints.r_shoulder.rotation", 1, R"([0, 0, "-10deg"])");
        key("Ana", "joints.r_shoulder.rotation", 1.6, R"([0, 0, "-70deg"])");
        run(R"({"op": "add_follow", "joint": "r_radiocarpal", "name": "Hand"})");
    }

    /// How far the hand is turned from its keys, the way that the arm swings.
    [[nodiscard]] float lead_of_hand(double time) const {
        const Parent wrist{.object = object("Ana").id, .joint = "r_radiocarpal"};
        const Quat shown(Moment{scene(), time}.world_from_parent(wrist).linear());
        const Quat keyed(Moment{scene(), time, Stage::reached}.world_from_parent(wrist).linear());
        return -degrees(rotation_vector(shown * keyed.conjugate()).z());
    }
};

TEST_F(FollowThrough, ASmallSwingIsThatOfADampedOscillator) {
    add_tail(1);
    slide(0.2F);
    run(R"({"op": "add_follow", "joint": "j0", "stiffness": 2, "damping": 0.2})");
    // A rod whose pivot stops dead turns at 3 v / 2 L.
    const double omega = 4 * pi;
    const double damped = omega * std::sqrt(1 - 0.2 * 0.2);
    const double amplitude = 1.5 * 0.2 / damped;
    EXPECT_LT(tip_offset(0.5).norm(), 1e-4);
    for (int frame = 1; frame < 48; ++frame) {
        const double time = frame / 24.0;
        const double expected = amplitude * std::exp(-0.2 * omega * time) * std::sin(damped * time);
        EXPECT_NEAR(tip_offset(1 + time).x(), expected, 0.03 * amplitude) << time;
    }
}

TEST_F(FollowThrough, WithGravityItSwingsAsAPendulum) {
    add_tail(1);
    slide(0.1F);
    run(R"({"op": "add_follow", "joint": "j0", "stiffness": 0.3, "damping": 0.05, "gravity": 1})");
    const double half_period = pi / std::sqrt(1.5 * 9.81 + std::pow(2 * pi * 0.3, 2));
    EXPECT_GT(tip_offset(1 + 0.97 * half_period).x(), 0);
    EXPECT_LT(tip_offset(1 + 1.03 * half_period).x(), 0);
}

TEST_F(FollowThrough, ALevelTailDroopsFromTheStartAndLengthensNothing) {
    add_tail(1, Vec3::UnitX());
    run(R"({"op": "add_follow", "joint": "j0", "stiffness": 2, "gravity": 1})");
    const double droop = 1.5 * 9.81 / std::pow(4 * pi, 2);
    EXPECT_NEAR(tip_offset(0).y(), -droop, 0.04 * droop);
    EXPECT_NEAR(tip_offset(100).y(), tip_offset(0).y(), 1e-3);
    EXPECT_EQ(duration(scene()), 0);
}

TEST_F(FollowThrough, TheHandLagsOvershootsAndComesToRest) {
    add_swinging_arm();
    float lag = 0;
    float overshoot = 0;
    for (int n = 0; n < 30; ++n) {
        lag = std::max(lag, -lead_of_hand(1 + n / 100.0));
        overshoot = std::max(overshoot, lead_of_hand(1.5 + n / 100.0));
    }
    EXPECT_NEAR(lead_of_hand(0.9), 0, 0.01);
    EXPECT_GT(lag, 5);
    EXPECT_GT(overshoot, 5);
    EXPECT_GT(duration(scene()), 1.9);
    EXPECT_LT(duration(scene()), 2.6);
    EXPECT_NEAR(lead_of_hand(duration(scene())), 0, 0.2);
    EXPECT_NEAR(lead_of_hand(4), 0, 0.01);
    RecordProperty("degrees", fmt::format("lag {}, overshoot {}, rest at {} s", lag, overshoot, duration(scene())));

    // It follows a change of body, and its weight takes keys without a new simulation.
    const float before = lead_of_hand(1.15);
    run(R"({"op": "set_body", "set": {"stature": "190cm"}})");
    EXPECT_FALSE(any_stale(scene()));
    EXPECT_NEAR(lead_of_hand(1.15), before, 0.2 * std::abs(before));
    const float whole = lead_of_hand(1.15);
    const auto solution = object("Hand").solved.solution;
    key("Hand", "weight", 1.15, "0.5");
    EXPECT_NEAR(lead_of_hand(1.15), whole / 2, 0.1);
    EXPECT_EQ(object("Hand").solved.solution, solution);
}

TEST_F(FollowThrough, ALongTailWhipsWithinItsLimitsAndSettles) {
    const JointLimits limits{Vec3(0, 0, -0.1F), Vec3(0, 0, 0.15F)};
    add_tail(12, -Vec3::UnitY(), limits);
    key("Tail", "transform.translation", 0, "[0, 0, 0]", "linear");
    key("Tail", "transform.translation", 1, "[8, 0, 3]", "linear");
    run(R"({"op": "add_follow", "joint": "j0", "stiffness": 1.5, "weight": 2})");
    const Skeleton& skeleton = *skeleton_of(object("Tail"));
    float furthest = 0;
    for (int n = 0; n < 300; ++n) {
        const Pose pose = Moment{scene(), n / 97.0}.pose(object("Tail"));
        for (int j = 1; j <= 12; ++j) {
            const Vec3 angles = joint_angles(skeleton.joints[j], pose[j].rotation);
            ASSERT_LT(std::max((angles - limits.upper).maxCoeff(), (limits.lower - angles).maxCoeff()), 1e-4F);
        }
        furthest = std::max(furthest, tip_offset(n / 97.0).x());
    }
    EXPECT_GT(furthest, 0.4F);
    EXPECT_LT(tip_offset(4).norm(), 2e-3F);
}

TEST_F(FollowThrough, AChainSwingsAboutAsFastWithAnyNumberOfJoints) {
    for (const int count : {1, 4, 16}) {
        add_tail(count);
        slide(0.2F);
        run(R"({"op": "add_follow", "joint": "j0", "stiffness": 2, "damping": 0.2})");
        EXPECT_GT(tip_offset(1.12).x(), 0.01F) << count;
        EXPECT_LT(tip_offset(1.3).x(), 0) << count;
    }
}

TEST_F(FollowThrough, StepsLeaveItAloneAndNoSettingUpsetsIt) {
    add_tail(5);
    for (int frame = 0; frame < 6; ++frame) {
        key("Tail", "transform.translation", frame / 24.0, fmt::format("[{}, 0, 0]", frame % 3), "step");
    }
    run(R"({"op": "add_follow", "joint": "j0", "name": "Swish"})");
    for (int frame = 0; frame < 24; ++frame) {
        EXPECT_LT(tip_offset(frame / 24.0).norm(), 1e-3F) << frame;
    }
    for (const char* settings : {R"("stiffness": 20, "damping": 0.05)", R"("stiffness": 0.3, "damping": 2)"}) {
        add_tail(5);
        slide(500);
        run(fmt::format(R"({{"op": "add_follow", "joint": "j0", {}}})", settings));
        EXPECT_TRUE(tip_offset(1.1).allFinite());
        EXPECT_LE(duration(scene()), 3);
        EXPECT_LT(tip_offset(30).norm(), 0.02F) << settings;
    }
}

TEST_F(FollowThrough, KeysThatRepeatAreFollowedToTheEndOfTheScene) {
    add_tail(1);
    key("Tail", "transform.translation", 0, "[0, 0, 0]");
    key("Tail", "transform.translation", 0.5, "[0.3, 0, 0]");
    key("Tail", "transform.translation", 1, "[0, 0, 0]");
    run(R"({"op": "set_beyond", "object": "Tail", "after": "repeat"}, {"op": "add_follow", "joint": "j0"})");
    EXPECT_EQ(duration(scene()), 1);
    run(R"({"op": "set_property", "path": "length", "value": 20})");
    EXPECT_GT(tip_offset(3.1).norm(), 0.01F);
    EXPECT_LT((tip_offset(19.1) - tip_offset(3.1)).norm(), 1e-3F);
}

TEST_F(FollowThrough, ScrubbingGivesWhatPlayingDoesAndAStaleResultFollowsTheNewPose) {
    add_tail(3);
    slide(1);
    run(R"({"op": "add_follow", "joint": "j0"})");
    const Vec3 scrubbed = tip_offset(1.125);
    for (int frame = 0; frame < 60; ++frame) {
        std::ignore = evaluate(scene(), frame / 24.0);
    }
    EXPECT_EQ(tip_offset(1.125), scrubbed);
    const char* lift = R"({"object": "Tail", "path": "transform.translation", "time": 1, "value": [1, 5, 0]})";
    document.apply({"set_key", parse_json(lift)}, {}, Solve::later);
    EXPECT_TRUE(any_stale(scene()));
    EXPECT_LT((tip_offset(1.125) - scrubbed).norm(), 1e-5F);
}

TEST_F(FollowThrough, BakingLeavesAFewKeysThatMoveAlikeAndIsOneStep) {
    add_swinging_arm();
    run(R"({"op": "set_key", "object": "Ana", "path": "pose.r_radiocarpal", "time": 0, "value": [0, 0, "10deg"]})");
    const Scene simulated = scene();
    const Report report = run(R"({"op": "bake_follow", "object": "Hand"})");
    EXPECT_EQ(scene().find("Hand"), nullptr);
    EXPECT_LT(report.data.at("keys").number(), 30);
    const Parent finger{.object = object("Ana").id, .joint = "r_metacarpophalangeal_3"};
    for (int frame = 0; frame < 60; ++frame) {
        const Vec3 was = Moment{simulated, frame / 24.0}.world_from_parent(finger).translation();
        EXPECT_LT((place_of("Ana", frame / 24.0, finger.joint) - was).norm(), 0.002F) << frame;
    }
    document.undo();
    EXPECT_EQ(scene(), simulated);
}

TEST_F(FollowThrough, AHandTrailsAnArmThatAGoalMovesAndIsBakedWithThatGoal) {
    run(R"({"op": "add_body", "name": "Ana"},
        {"op": "add_goal", "joint": "r_radiocarpal", "name": "Goal", "orientation_weight": 1})");
    key("Goal", "transform.translation", 0.2, "[-0.3, 1, 0.2]");
    key("Goal", "transform.translation", 0.6, "[-0.55, 1.3, 0.2]");
    run(R"({"op": "add_follow", "joint": "r_radiocarpal", "name": "Hand"})");
    EXPECT_GT(std::abs(lead_of_hand(0.33)), 3);
    EXPECT_LT((place_of("Ana", 0.33, "r_radiocarpal") - place_of("Goal", 0.33)).norm(), 0.001F);

    const Scene simulated = scene();
    EXPECT_EQ(run(R"({"op": "bake_follow", "object": "Hand"})").notes.size(), 1);
    EXPECT_EQ(scene().objects().size(), 1);
    const Parent finger{.object = object("Ana").id, .joint = "r_metacarpophalangeal_3"};
    for (int frame = 0; frame < 24; ++frame) {
        const Vec3 was = Moment{simulated, frame / 24.0}.world_from_parent(finger).translation();
        EXPECT_LT((place_of("Ana", frame / 24.0, finger.joint) - was).norm(), 0.002F) << frame;
    }
}

TEST_F(FollowThrough, WhatCannotTrailIsRefusedWithItsCause) {
    add_tail(3);
    run(R"({"op": "add_canvas", "name": "Wall"}, {"op": "add_follow", "joint": "j1"})");
    EXPECT_THAT(refusal(R"({"op": "add_follow", "object": "Wall", "joint": "j0"})"), HasSubstr("has no joints"));
    EXPECT_THAT(refusal(R"({"op": "add_follow", "joint": "j0"})"), HasSubstr("j1 already trails"));
    EXPECT_THAT(refusal(R"({"op": "add_follow", "joint": "j0", "end": "root"})"), HasSubstr("does not hang on"));
    EXPECT_THAT(refusal(R"({"op": "add_follow", "joint": "j0", "stiffness": 0})"), HasSubstr("stiffness"));
}

}  // namespace
}  // namespace toile::testing
