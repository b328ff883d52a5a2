#include "animated.h"
#include "toile/scene/goal_part.h"
#include "toile/scene/rigged_part.h"

namespace toile::testing {
namespace {

class Goals : public AnimationTest {
protected:
    Goals() { run(R"({"op": "add_body", "name": "Ana"})"); }

    [[nodiscard]] Vec3 site(std::string_view figure, const std::string& name, double time) const {
        return Moment{scene(), time}.world_from_parent({.object = object(figure).id, .site = name}).translation();
    }
    [[nodiscard]] Pose pose_at(double time) const { return shown_pose(scene(), object("Ana"), time); }

    /// How far the line from `from` through `through` passes from a point.
    [[nodiscard]] static float passes(const Vec3& from, const Vec3& through, const Vec3& point) {
        const Vec3 line = (through - from).normalized();
        return (point - from).dot(line) < 0 ? 1e9F : (point - from).cross(line).norm();
    }
    [[nodiscard]] float gaze_misses(std::string_view figure, double time, const Vec3& point) const {
        const Vec3 eyes = (place_of(figure, time, "l_eyeball_joint") + place_of(figure, time, "r_eyeball_joint")) / 2;
        return passes(eyes, eyes + frame_of(figure, time, "skullbase").linear().col(2), point);
    }

    [[nodiscard]] static float greatest_turn(const Pose& a, const Pose& b) {
        float greatest = 0;
        for (std::size_t j = 0; j < a.size(); ++j) {
            greatest = std::max(greatest, a[j].rotation.angularDistance(b[j].rotation));
        }
        return greatest;
    }
};

TEST_F(Goals, AHandFollowsAKeyedGoalWhereverTheFigureStandsAndHoweverTallItGrows) {
    run(R"({"op": "set_property", "object": "Ana", "path": "transform",
            "value": {"translation": [2, 0, 1], "rotation": [0, 0.7071068, 0, 0.7071068]}},
           {"op": "add_goal", "joint": "left_hand", "name": "Hand", "extent": "body"},
           {"op": "set_key", "object": "Hand", "path": "transform.translation", "time": 0},
           {"op": "set_key", "object": "Hand", "path": "transform.translation", "time": 1, "value": [2.5, 0.5, 0.8]})");
    for (const char* stature : {"1.55m", "1.95m"}) {
        run(fmt::format(R"({{"op": "set_body", "set": {{"stature": "{}"}}}})", stature));
        const Vec3 toe = place_of("Ana", std::nullopt, "r_metatarsophalangeal_2");
        for (const double time : {1.0, 0.3, 0.7}) {
            EXPECT_LT((place_of("Ana", time, "l_radiocarpal") - place_of("Hand", time)).norm(), 1e-3F);
            EXPECT_LT((place_of("Ana", time, "r_metatarsophalangeal_2") - toe).norm(), 1e-3F);
        }
    }
    const Pose first = pose_at(0.5);
    std::ignore = pose_at(0.9);
    EXPECT_EQ(greatest_turn(pose_at(0.5), first), 0);
}

TEST_F(Goals, ANewGoalAndItsPoleChangeNothing) {
    run(R"({"op": "reach", "joint": "right_hand", "position": [-0.1, 1.2, 0.35]})");
    const Pose before = pose_at(0);
    run(R"({"op": "add_goal", "joint": "right_hand", "has_pole": true, "orientation_weight": 1, "extent": "body"},
           {"op": "add_goal", "joint": "left_foot", "has_pole": true}, {"op": "add_goal", "joint": "hips"})");
    EXPECT_LT(greatest_turn(pose_at(0), before), radians(0.5F));
}

TEST_F(Goals, ReachingWithAutoKeyMakesKeysAndKeepsAPinnedHand) {
    const Vec3 start = place_of("Ana", 0, "l_radiocarpal");
    const Vec3 pinned = place_of("Ana", 0, "r_radiocarpal");
    const Report report = run(R"({"op": "reach", "joint": "left_hand", "position": [0.3, 0.6, 0.5], "time": 1,
                                  "pins": ["right_hand"], "keyed": {"time": 1, "all": true}})");
    EXPECT_LT(report.data.at("missed").number(), 1e-3);
    EXPECT_LT((place_of("Ana", 1, "l_radiocarpal") - Vec3(0.3F, 0.6F, 0.5F)).norm(), 1e-3F);
    EXPECT_LT((place_of("Ana", 1, "r_radiocarpal") - pinned).norm(), 1e-3F);
    EXPECT_LT((place_of("Ana", 0, "l_radiocarpal") - start).norm(), 1e-4F);
    EXPECT_TRUE(keys_of("Ana").contains("joints.l_elbow.rotation"));
    EXPECT_THAT(run(R"({"op": "reach", "joint": "left_hand", "position": [0, 1, 9]})").notes,
                ::testing::ElementsAre(::testing::HasSubstr("short")));
}

TEST_F(Goals, SwitchingEitherWayMakesNoJumpAndLeavesEarlierMotionAlone) {
    for (const bool over_clip : {false, true}) {
        run(over_clip ? R"({"op": "delete", "object": "Ana"}, {"op": "add_body", "name": "Ana"},
                           {"op": "add_motion", "file": "stick.bvh"})"
                      : R"({"op": "reach", "joint": "left_hand", "position": [0.3, 1.3, 0.3], "time": 1,
                            "keyed": {"time": 1, "all": true}})");
        const Pose early = pose_at(0.2);
        const Pose at_switch = pose_at(0.5);
        run(R"({"op": "switch_ik", "joint": "left_hand", "time": 0.5})");
        EXPECT_LT(greatest_turn(pose_at(0.5), at_switch), radians(0.5F));
        EXPECT_EQ(object_at(scene(), object("left_hand goal").id, 0.5).as<GoalPart>()->position_weight, 1);

        const Vec3 to = place_of("Ana", 0.75, "l_shoulder") + Vec3(0.1F, -0.2F, 0.3F);
        run(fmt::format(R"({{"op": "set_goal", "object": "left_hand goal", "position": [{}, {}, {}], "time": 0.75,
                             "keyed": {{"time": 0.75}}}})",
                        to.x(), to.y(), to.z()));
        const Pose between = pose_at(0.625);
        const Pose at_return = pose_at(0.75);
        EXPECT_EQ(run(R"({"op": "switch_ik", "joint": "left_hand", "time": 0.75})").data.at("to").text(), "fk");
        EXPECT_EQ(object_at(scene(), object("left_hand goal").id, 0.75).as<GoalPart>()->position_weight, 0);
        EXPECT_LT(greatest_turn(pose_at(0.75), at_return), radians(0.1F));
        EXPECT_LT(greatest_turn(pose_at(0.749), at_return), radians(1));
        EXPECT_LT(greatest_turn(pose_at(0.625), between), radians(0.1F));
        EXPECT_LT(greatest_turn(pose_at(0.2), early), radians(0.01F));
    }
}

TEST_F(Goals, ALookFadesInAndOutAndFollowsItsObject) {
    const Pose still = pose_at(0);
    run(R"({"op": "add_prop", "shape": "sphere", "name": "Ball", "size": 0.1, "position": [1, 2, 1]},
           {"op": "set_key", "object": "Ball", "path": "transform.translation", "time": 1.5},
           {"op": "set_key", "object": "Ball", "path": "transform.translation", "time": 3, "value": [-2, 0.5, -0.3]},
           {"op": "look_at", "target": "Ball", "from": 1, "to": 3})");
    for (const double time : {1.5, 2.2, 3.0}) {
        EXPECT_LT(gaze_misses("Ana", time, place_of("Ball", time)), 2e-3F) << time;
    }
    EXPECT_GT(gaze_misses("Ana", 1.25, place_of("Ball", 1.25)), 0.2F);
    EXPECT_EQ(greatest_turn(pose_at(1), still), 0);
    EXPECT_EQ(greatest_turn(pose_at(3.5), still), 0);
}

TEST_F(Goals, TheHeadDoesNotSnapRoundAsItsTargetCirclesIt) {
    run(R"({"op": "look_at", "position": [0, 1.5, 2], "name": "Look"})");
    const auto head = [&] { return Quat(frame_of("Ana", 0, "skullbase").linear()); };
    Quat before = head();
    for (int step = 1; step <= 180; ++step) {
        const float angle = radians(2) * static_cast<float>(step);
        run(fmt::format(R"({{"op": "set_goal", "object": "Look", "position": [{}, 1.5, {}]}})", 2 * std::sin(angle),
                        2 * std::cos(angle)));
        // It comes back from 135 degrees while the target crosses the 45 behind it.
        EXPECT_LT(head().angularDistance(before), radians(11)) << step;
        before = head();
    }
}

TEST_F(Goals, TwoFiguresLookAtEachOther) {
    run(R"({"op": "add_body", "name": "Ben", "sex": "male"},
           {"op": "set_property", "object": "Ben", "path": "transform.translation", "value": [1.5, 0, 0.3]},
           {"op": "look_at", "object": "Ana", "target": "Ben"}, {"op": "look_at", "object": "Ben", "target": "Ana"})");
    EXPECT_LT(gaze_misses("Ana", 0, site("Ben", "sellion", 0)), 0.05F);
    EXPECT_LT(gaze_misses("Ben", 0, site("Ana", "sellion", 0)), 0.05F);
}

TEST_F(Goals, TheNearerIndexFingerPoints) {
    run(R"({"op": "point_at", "position": [-3, 2, 2]})");
    const Vec3 tip = site("Ana", "r_carpal_distal_phalanx_2", 0);
    EXPECT_LT(passes(place_of("Ana", 0, "r_metacarpophalangeal_2"), tip, {-3, 2, 2}), 0.25F);
    EXPECT_LT(passes(place_of("Ana", 0, "r_shoulder"), place_of("Ana", 0, "r_radiocarpal"), {-3, 2, 2}), 0.1F);
    const Vec3 wrist = place_of("Ana", 0, "r_radiocarpal");
    EXPECT_LT((site("Ana", "r_carpal_distal_phalanx_3", 0) - wrist).norm(), 0.7F * (tip - wrist).norm());
}

TEST_F(Goals, AFingertipTouchesABoxAndItsOwnNoseWhileTheHeadTurns) {
    run(R"({"op": "add_prop", "shape": "box", "size": 0.4, "position": [0.3, 0.2, 0.6]},
           {"op": "touch", "target": "Box", "to": 1})");
    EXPECT_NEAR(site("Ana", "l_carpal_distal_phalanx_2", 0).y(), 0.4F, 1e-3F);

    run(R"({"op": "touch", "target": "Ana", "target_joint": "sellion", "joint": "right_hand", "from": 2},
           {"op": "look_at", "position": [-1, 1, 2], "from": 2})");
    for (const char* stature : {"1.63m", "1.9m"}) {
        run(fmt::format(R"({{"op": "set_body", "set": {{"stature": "{}"}}}})", stature));
        EXPECT_LT((site("Ana", "r_carpal_distal_phalanx_2", 3) - site("Ana", "sellion", 3)).norm(), 0.004F);
    }
}

TEST_F(Goals, BadRequestsSayWhatIsWrong) {
    using ::testing::HasSubstr;
    EXPECT_THAT(refusal(R"({"op": "add_goal", "joint": "left_hnd"})"), HasSubstr("left_hand"));
    EXPECT_THAT(refusal(R"({"op": "look_at"})"), HasSubstr("target or a position"));
    EXPECT_THAT(refusal(R"({"op": "set_goal", "object": "Ana"})"), HasSubstr("not a goal"));
    EXPECT_THAT(run(R"({"op": "touch", "position": [0, 1, 50]})").warnings,
                ::testing::ElementsAre(HasSubstr("out of reach")));
    // A goal on a joint that the body then loses does nothing, and a target on the shoulder itself is no trouble.
    const Vec3 shoulder = place_of("Ana", 0, "r_shoulder");
    run(fmt::format(R"({{"op": "add_goal", "joint": "right_hand", "position": [{}, {}, {}]}},
                       {{"op": "add_goal", "joint": "vt5"}}, {{"op": "set_body", "hanim_level": 1}})",
                    shoulder.x(), shoulder.y(), shoulder.z()));
    EXPECT_TRUE(place_of("Ana", 0, "r_radiocarpal").allFinite());
    run(R"({"op": "set_body", "hanim_level": 0})");
    EXPECT_TRUE(place_of("Ana", 0, "humanoid_root").allFinite());
    run(R"({"op": "delete", "object": "Ana"})");
    EXPECT_TRUE(scene().objects().empty());
}

}  // namespace
}  // namespace toile::testing
