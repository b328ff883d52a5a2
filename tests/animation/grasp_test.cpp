#include "animated.h"
#include "support/held.h"
#include "toile/scene/grasp_part.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/rigged_part.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

class Grasping : public AnimationTest {
protected:
    Grasping() { run(R"({"op": "add_body", "name": "Ana"})"); }

    void add(const std::string& shape, const std::string& size, const std::string& position,
             const std::string& name = "Thing") {
        run(R"({"op": "add_prop", "name": ")" + name + R"(", "shape": ")" + shape + R"(", "size": )" + size +
            R"(, "position": )" + position + "}");
    }

    [[nodiscard]] std::array<float, 6> gaps(char side, double time) const {
        const PropPart& prop = *object("Thing").as<PropPart>();
        const std::string shape = enum_names(prop.shape).at(static_cast<std::size_t>(prop.shape));
        const Affine own = frame_of("Thing", time).inverse() * frame_of("Ana", time);
        return gaps_of_hand(figure_of(object("Ana")), shown_pose(scene(), object("Ana"), time), side,
                            [&](const Vec3& point) { return distance_from(shape, prop.size, own * point); });
    }

    /// The first so many digits lie on it, and no skin of the hand is in it.
    void expect_held(char side, double time, int digits = 5) {
        const auto found = gaps(side, time);
        for (int digit = 0; digit < digits; ++digit) {
            EXPECT_NEAR(found[digit], 0, 0.003) << "digit " << digit << " at " << time;
            worst = std::max(worst, std::abs(found[digit]));
        }
        EXPECT_GT(found[5], -0.003) << time;
        worst = std::max(worst, -found[5]);
        RecordProperty("worst_micrometres", static_cast<int>(1e6F * worst));
    }

    float worst = 0;
};

struct HeldSolid {
    std::string shape;
    std::string size;
    char side;
    int digits = 5;
};

class GraspingSolids : public Grasping, public ::testing::WithParamInterface<HeldSolid> {};

TEST_P(GraspingSolids, EndsWithTheFingersOnTheSurface) {
    const auto& [shape, size, side, digits] = GetParam();
    add(shape, size, side == 'l' ? "[0.2, 1.05, 0.42]" : "[-0.15, 1.15, 0.45]");
    const Report report = run(R"({"op": "grasp", "object": "Thing", "time": 1})");
    EXPECT_EQ(report.data.at("hand").text().front(), side);
    expect_held(side, 1, digits);
    expect_held(side, 2.5, digits);
}

INSTANTIATE_TEST_SUITE_P(Shapes, GraspingSolids,
                         ::testing::Values(HeldSolid{"sphere", "0.035", 'r', 3}, HeldSolid{"sphere", "0.07", 'l'},
                                           HeldSolid{"sphere", "0.1", 'r'},
                                           HeldSolid{"cylinder", "[0.016, 0.4, 0.016]", 'l'},
                                           HeldSolid{"cylinder", "[0.032, 0.9, 0.032]", 'r'},
                                           HeldSolid{"cylinder", "[0.065, 0.2, 0.065]", 'l'},
                                           HeldSolid{"box", "[0.03, 0.22, 0.15]", 'r'}, HeldSolid{"box", "0.065", 'l'},
                                           HeldSolid{"box", "[0.12, 0.045, 0.07]", 'r'}),
                         [](const auto& each) { return each.param.shape + std::to_string(each.index); });

TEST_F(Grasping, ClosesAgainForAnotherHandAndAnotherObject) {
    add("cylinder", "[0.04, 0.3, 0.04]", "[-0.2, 1.15, 0.4]");
    run(R"({"op": "grasp", "object": "Thing", "time": 1})");
    for (const char* change :
         {R"({"op": "set_body", "set": {"stature": 1.85, "hand_length": 0.21}})",
          R"({"op": "set_body", "set": {"stature": 1.55, "hand_length": 0.16}})",
          R"({"op": "set_property", "object": "Thing", "path": "size", "value": [0.025, 0.3, 0.025]})"}) {
        SCOPED_TRACE(change);
        run(change);
        expect_held('r', 1);
        expect_held('r', 3);
    }
}

TEST_F(Grasping, TakesFromATableCarriesAndPutsDown) {
    add("box", "[0.8, 0.85, 0.4]", "[0, 0.425, 0.55]", "Table");
    add("cylinder", "[0.06, 0.14, 0.06]", "[-0.2, 0.92, 0.47]");
    run(R"({"op": "walk", "path": [[-1.2, -0.5]], "start": 2, "facing": "-90deg"},
           {"op": "grasp", "object": "Thing", "time": 1.2})");
    const Vec3 before(-0.2F, 0.92F, 0.47F);
    for (int sample = 0; sample < 13; ++sample) {
        const double time = 0.1 * sample;
        EXPECT_LT((place_of("Thing", time) - before).norm(), 1e-3) << time;
        EXPECT_GT(gaps('r', time)[5], -0.003) << time;
        const auto from_table = [](const Vec3& point) {
            return distance_from("box", {0.8F, 0.85F, 0.4F}, point - Vec3(0, 0.425F, 0.55F));
        };
        const Pose pose = shown_pose(scene(), object("Ana"), time);
        EXPECT_GT(gaps_of_hand(figure_of(object("Ana")), pose, 'r', from_table)[5], -0.003) << time;
    }
    for (int sample = 0; sample < 24; ++sample) {
        const double time = 1.2 + 0.05 * sample;
        EXPECT_GT(place_of("Thing", time).y(), before.y() - 0.002) << time;
    }
    expect_held('r', 4.5);
    EXPECT_GT(frame_of("Thing", 4.5).linear()(1, 1), std::cos(radians(15)));

    run(R"({"op": "release", "time": 9, "onto": [-1.65, 0.8, -0.6]})");
    for (const double time : {9.0, 9.3, 20.0}) {
        EXPECT_LT((place_of("Thing", time) - Vec3(-1.65F, 0.87F, -0.6F)).norm(), 0.002) << time;
        EXPECT_GT(frame_of("Thing", time).linear()(1, 1), std::cos(radians(1)));
    }
    for (int sample = 0; sample < 13; ++sample) {
        const double time = 9 + 0.1 * sample;
        EXPECT_GT(gaps('r', time)[5], -0.003) << time;
    }
    const Pose after = shown_pose(scene(), object("Ana"), 11);
    const Pose played = played_pose(scene(), object("Ana"), 11);
    for (std::size_t j = 0; j < after.size(); ++j) {
        EXPECT_LT(after[j].rotation.angularDistance(played[j].rotation), 1e-3);
    }
    for (int sample = 0; sample < 275; ++sample) {
        const double time = 0.04 * sample;
        EXPECT_LT((place_of("Ana", time + 0.04, "r_radiocarpal") - place_of("Ana", time, "r_radiocarpal")).norm(), 0.09)
            << time;
    }
}

TEST_F(Grasping, BendsDownForWhatLiesOnTheFloor) {
    add("box", "[0.06, 0.12, 0.1]", "[-0.2, 0.06, 0.35]");
    run(R"({"op": "grasp", "object": "Thing", "time": 1.5})");
    expect_held('r', 1.5, 4);
    EXPECT_LT(place_of("Ana", 1.5, "skullbase").y(), 1.1);
    EXPECT_GT(place_of("Thing", 3).y(), 0.8);
}

TEST_F(Grasping, TakesAMeshAtTheGivenPlace) {
    write_file("stick.obj",
               "v -.2 .7 .4\nv -.16 .7 .4\nv -.18 .7 .44\nv -.2 1.6 .4\nv -.16 1.6 .4\nv -.18 1.6 .44\n"
               "f 1 4 5 2\nf 2 5 6 3\nf 3 6 4 1\n");
    run(R"({"op": "import", "file": "stick.obj", "units": "m", "up": "y"})");
    const Report report = run(R"({"op": "grasp", "object": "stick", "time": 1, "at": [-0.18, 1.3, 0.42]})");
    EXPECT_EQ(report.data.at("fingers").number(), 5);
    EXPECT_NEAR(place_of("Ana", 1, "r_metacarpophalangeal_3").y(), 1.3, 0.04);
}

TEST_F(Grasping, LetsGoInTheAirAndCanBeMadeAgainOrRemoved) {
    add("box", "[0.04, 0.15, 0.1]", "[-0.2, 1.1, 0.4]");
    const std::size_t count = scene().objects().size();
    run(R"({"op": "grasp", "object": "Thing", "time": 1}, {"op": "grasp", "object": "Thing", "time": 1.2})");
    EXPECT_EQ(scene().all<GraspPart>().size(), 1);
    const Vec3 carried = place_of("Thing", 3);
    run(R"({"op": "release", "time": 5}, {"op": "release", "object": "Thing", "time": 3})");
    EXPECT_LT((place_of("Thing", 8) - carried).norm(), 1e-3);
    EXPECT_GT(gaps('r', 8)[5], 0.05);
    run(R"({"op": "remove_grasp", "object": "Thing grasp"})");
    EXPECT_EQ(scene().objects().size(), count);
    EXPECT_EQ(place_of("Thing", 8), Vec3(-0.2F, 1.1F, 0.4F));
}

TEST_F(Grasping, WhatIsLetGoInASwingFliesOnUnderPhysics) {
    add("box", "[0.04, 0.1, 0.06]", "[-0.2, 1.1, 0.3]");
    run(R"({"op": "grasp", "object": "Thing", "time": 1, "carry": false},
           {"op": "set_key", "object": "Thing reach", "path": "transform.translation", "time": 1.3, "value": [-0.2, 1, 0.1]},
           {"op": "set_key", "object": "Thing reach", "path": "transform.translation", "time": 1.6, "value": [-0.2, 1.4, 0.45]},
           {"op": "release", "time": 1.45},
           {"op": "set_physics", "object": "Thing", "start": 1.45}, {"op": "bake_physics", "seconds": 2.5})");
    EXPECT_GT(place_of("Thing", 2.2).z(), 1);
    EXPECT_LT(place_of("Thing", 2.2).y(), place_of("Thing", 1.65).y());
    expect_held('r', 1.4, 4);
}

TEST_F(Grasping, SaysWhatCannotBeTaken) {
    add("box", "0.05", "[0, 1, 3]", "Far");
    add("box", "0.4", "[0, 1, 0.6]", "Crate");
    add("box", "0.05", "[-0.3, 1.1, 0.3]");
    EXPECT_THAT(refusal(R"({"op": "grasp", "object": "Far", "time": 1})"), HasSubstr("out of reach"));
    EXPECT_THAT(refusal(R"({"op": "grasp", "object": "Crate", "time": 1})"), HasSubstr("no part of it to get round"));
    EXPECT_THAT(refusal(R"({"op": "release", "time": 1})"), HasSubstr("no hand holds anything"));
    add("box", "[0.2, 0.02, 0.3]", "[0.25, 0.01, 0.4]", "Book");
    EXPECT_THAT(run(R"({"op": "grasp", "object": "Book", "time": 9})").warnings,
                ::testing::Contains(HasSubstr("too flat")));
    run(R"({"op": "grasp", "object": "Thing", "time": 0})");
    EXPECT_THAT(refusal(R"({"op": "grasp", "object": "Far", "time": 2, "hand": "right"})"), HasSubstr("hand is full"));
    run(R"({"op": "set_body", "hanim_level": 1})");
    EXPECT_THAT(refusal(R"({"op": "grasp", "object": "Far", "time": 2})"), HasSubstr("level 2 or 3"));
}

}  // namespace
}  // namespace toile::testing
