#include "simulated.h"
#include "toile/core/fields.h"
#include "toile/scene/physics_bake.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Physics : public PhysicsTest {
protected:
    void add_ball(const std::string& position, const std::string& settings) {
        add("sphere", R"("name": "Ball", "size": 0.2, "position": )" + position);
        set("Ball", settings);
    }
    [[nodiscard]] const Channel& heights() const { return keys_of("Ball").at("transform.translation")->channels[1]; }

    /// A canvas with one line of straight pieces.
    void draw(const std::string& name, const std::string& points) {
        run(fmt::format(R"({{"op": "add_canvas", "name": "{0}"}},
                           {{"op": "draw_stroke", "canvas": "{0}", "smooth": false, "points": {1}}})",
                        name, points));
    }
};

TEST_F(Physics, FreeFallIsHalfGTSquaredFromTheFirstFrame) {
    add_ball("[0, 5, 0]", R"("start": 0.52)");
    bake(3);
    EXPECT_EQ(place_of("Ball", 0.3).y(), 5);
    for (int frame = 1; frame < 60; ++frame) {
        const double time = frame / 60.0;
        const double fallen = gravity * time * time / 2;
        EXPECT_NEAR(5 - place_of("Ball", 0.52 + time).y(), fallen, 0.01 * fallen) << frame;
    }
}

TEST_F(Physics, ABallBouncesForTenSecondsOnFewSharpKeys) {
    add_ball("[0, 2.1, 0]", R"("bounce": 0.9, "velocity": [0.3, 0, 0], "rolling": 0)");
    const BakedPhysics baked = bake_physics(scene(), {.seconds = 10});
    bake(10);
    const BakedFlight& flight = baked.flights.front();
    for (std::size_t k = 0; k < flight.times.size(); ++k) {
        ASSERT_LT((place_of("Ball", flight.times[k]) - flight.path[k]).norm(), 0.005) << flight.times[k];
    }
    EXPECT_LE(key_times(keys_of("Ball")).size(), 60);
    RecordProperty("keyed_times", static_cast<int>(key_times(keys_of("Ball")).size()));

    const std::vector<Marker>& contacts = animation_of(object("Ball")).events;
    ASSERT_GE(contacts.size(), 10);
    EXPECT_NEAR(contacts[0].time, std::sqrt(2 * 2 / gravity), 0.002);
    for (std::size_t n = 0; n + 1 < 10; ++n) {
        const double apex = place_of("Ball", (contacts[n].time + contacts[n + 1].time) / 2).y() - 0.1;
        EXPECT_NEAR(apex / (2 * std::pow(0.81, n + 1)), 1, 0.03) << n;
        const Key& key = heights().keys.at(heights().key_at(contacts[n].time).value());
        EXPECT_NEAR(key.value, 0.1, 0.005);
        EXPECT_NEAR(key.slope_out / key.slope_in, -0.9, 0.03);
    }
}

TEST_F(Physics, ABlockSlidesAsFarAsItsFrictionSaysAndStays) {
    add("box", R"("size": [0.4, 0.1, 0.4])");
    set("Box", R"("velocity": [3, 0, 0], "friction": 0.3)");
    EXPECT_TRUE(bake(3).data.at("bodies").list()[0].at("rests").flag());
    EXPECT_NEAR(place_of("Box", 3).x(), 9 / (2 * 0.3 * gravity), 0.02);
    EXPECT_NEAR(place_of("Box", 3).y(), 0.05, 0.002);
    EXPECT_NEAR(animation_of(object("Box")).end(), 3 / (0.3 * gravity), 0.05);
}

TEST_F(Physics, ASlidingBallRollsOnAtFiveSeventhsOfItsSpeed) {
    add_ball("[0, 0.1, 0]", R"("velocity": [0, 0, 2.1], "rolling": 0)");
    bake(1, 0.001);
    EXPECT_NEAR(velocity_of("Ball", 0.7).z(), 1.5, 0.02);
}

TEST_F(Physics, ABoxThatIsDroppedFlatBouncesStraightUp) {
    add("box", R"("size": [0.4, 0.2, 0.3], "position": [0, 1.1, 0])");
    set("Box", R"("bounce": 0.5)");
    bake(2);
    EXPECT_NEAR(place_of("Box", 1.5 * std::sqrt(2 / gravity)).y(), 0.35, 0.02);
    EXPECT_LT((place_of("Box", 2) - Vec3(0, 0.1F, 0)).norm(), 0.02);
}

TEST_F(Physics, BodiesTradeMomentumByTheirMasses) {
    run(R"({"op": "set_physics_world", "gravity": [0, 0, 0], "floor": false})");
    add_ball("[-1, 0, 0]", R"("mass": 1, "bounce": 1, "velocity": [4, 0, 0])");
    add("sphere", R"("size": 0.2, "position": [0, 0, 0])");
    set("Sphere", R"("mass": 3, "bounce": 1)");
    bake(1);
    EXPECT_NEAR(velocity_of("Ball", 0.6).x(), -2, 0.04);
    EXPECT_NEAR(velocity_of("Sphere", 0.6).x(), 2, 0.04);
}

TEST_F(Physics, AKeyedObjectKnocksARestingBallAway) {
    add_ball("[0, 0.1, 0]", R"("bounce": 0.5, "friction": 0)");
    add("box", R"("size": 0.4)");
    key("Box", "transform.translation", 1, "[-1.3, 0.2, 0]");
    key("Box", "transform.translation", 2, "[0.7, 0.2, 0]");
    const Keys own = keys_of("Box");
    bake(2);
    EXPECT_NEAR(place_of("Ball", 1.45).x(), 0, 0.005);
    EXPECT_NEAR(velocity_of("Ball", 1.8).x(), 3, 0.06);
    EXPECT_EQ(keys_of("Box"), own);

    set("Box", R"("role": "ghost")");
    bake(2);
    EXPECT_NEAR(place_of("Ball", 2).x(), 0, 0.005);
}

TEST_F(Physics, AFastPelletDoesNotPassThroughAPlane) {
    add("plane", R"("size": [2, 2], "position": [0, 1, 0])");
    add("sphere", R"("size": 0.01, "position": [0.1, 3, 0])");
    set("Sphere", R"("velocity": [0, -200, 0], "bounce": 0)");
    bake(0.2);
    EXPECT_NEAR(place_of("Sphere", 0.2).y(), 1.005, 0.005);
}

TEST_F(Physics, ASketchedCarLeavesADrawnCliffAtItsKeyedSpeedAndBrakes) {
    draw("Ground", "[[-6, 2], [-3, 2], [0, 2], [0, 0.5], [12, 0.5]]");
    set("Ground", R"("role": "obstacle")");
    draw("Car", "[[-0.3, 0], [0.3, 0], [0.3, 0.2], [-0.3, 0.2], [-0.3, 0]]");
    key("Car", "transform.translation", 0, "[-5, 2.02, 0.1]");
    key("Car", "transform.translation", 0.1, "[-4.5, 2.02, 0.1]");
    set("Car", R"("start": 0.1, "bounce": 0)");
    key("Car physics", "friction", 0, "0", "step");
    key("Car physics", "friction", 2, "0.8", "step");
    bake(4);
    EXPECT_NEAR(place_of("Car", 0.05).x(), -4.75, 1e-4);
    EXPECT_NEAR(velocity_of("Car", 0.7).x(), 5, 0.05);
    EXPECT_NEAR(place_of("Car", 0.7).y(), 2, 0.02);
    EXPECT_NEAR(velocity_of("Car", 1.9).x(), 5, 0.05);
    EXPECT_NEAR(place_of("Car", 4).x() - place_of("Car", 2).x(), 25 / (2 * 0.8 * gravity), 0.15);
    EXPECT_NEAR(place_of("Car", 4).y(), 0.5, 0.03);
    for (const double time : {1.2, 1.7, 4.0}) {
        EXPECT_NEAR(place_of("Car", time).z(), 0.1, 1e-4);
        EXPECT_NEAR(frame_of("Car", time).linear()(2, 2), 1, 1e-5);
    }
}

TEST_F(Physics, ABallSettlesInTheHollowOfADrawnLine) {
    draw("Valley", "[[-1, 2], [0, 1], [1, 2]]");
    set("Valley", R"("role": "obstacle")");
    add_ball("[0.5, 2, 0]", R"("bounce": 0.1)");
    bake(3);
    EXPECT_LT((place_of("Ball", 3) - Vec3(0, 1 + 0.1F * std::sqrt(2.0F), 0)).norm(), 0.02);
}

TEST_F(Physics, AMeshIsHollowAsAnObstacleAndItsHullWhenThrown) {
    write_file("funnel.obj", "v 0 0 0\nv -1 1 -1\nv 1 1 -1\nv 1 1 1\nv -1 1 1\nf 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\n");
    run(R"({"op": "import", "file": "funnel.obj", "units": "m"})");
    const std::string funnel = scene().objects().front()->name;
    add_ball("[0.4, 1.5, 0.2]", R"("bounce": 0.1, "drag": 1)");
    bake(3);
    EXPECT_LT((place_of("Ball", 3) - Vec3(0, 0.1F * std::sqrt(2.0F), 0)).norm(), 0.02);

    set("Ball", R"("role": "ghost")");
    set(funnel, R"("spin": [0, 0, 1], "bounce": 0)");
    bake(3);
    EXPECT_TRUE(keys_of("Ball").empty());
    EXPECT_NEAR(frame_of(funnel, 3).linear()(1, 1), std::sqrt(0.5), 0.01);
}

TEST_F(Physics, AGroupFallsAsOneAndTipsTowardsItsHeavySide) {
    add("box", R"("name": "Foot", "size": [0.1, 0.5, 0.1], "position": [0, 0.25, 0])");
    add("box", R"("name": "Head", "size": 0.3, "position": [0.2, 0.6, 0])");
    run(R"({"op": "group_canvases", "objects": ["Foot", "Head"]})");
    set("Group", R"("bounce": 0)");
    bake(2);
    EXPECT_TRUE(keys_of("Head").empty());
    EXPECT_GT(place_of("Head", 2).x(), 0.5);
    EXPECT_LT(place_of("Head", 2).y(), 0.22);
    EXPECT_NEAR((place_of("Head", 2) - place_of("Foot", 2)).norm(), std::hypot(0.2, 0.35), 1e-3);
}

TEST_F(Physics, WhatAParentLetsGoFliesOnWithItsSpeed) {
    add("box", R"("size": 0.1)");
    key("Box", "transform.translation", 0, "[0, 1, 0]");
    key("Box", "transform.translation", 1, "[2, 4, 0]");
    add("sphere", R"("name": "Ball", "size": 0.1, "position": [0, 1, 0.5])");
    run(R"({"op": "key_parent", "object": "Ball", "parent": "Box", "time": 0},
           {"op": "key_parent", "object": "Ball", "time": 0.5})");
    set("Ball", R"("mass": 0.1)");
    bake(1);
    EXPECT_LT((place_of("Ball", 0.25) - Vec3(0.5F, 1.75F, 0.5F)).norm(), 1e-3);
    EXPECT_LT((place_of("Ball", 1) - Vec3(2, 4 - gravity / 8, 0.5F)).norm(), 0.006);
}

TEST_F(Physics, ItGivesBackToTheKeysWithoutAJumpOrUnwinding) {
    add("box", R"("size": 0.2)");
    for (const double time : {0, 3}) {
        key("Box", "transform.translation", time, fmt::format("[{}, 3, 0]", time));
        key("Box", "transform.rotation", time, "[0, 0, 0]");
    }
    set("Box", R"("start": 0.5, "end": 1.5, "velocity": [0, 4, 0], "spin": [0, 13, 0])");
    bake(3);
    EXPECT_NEAR(place_of("Box", 0.9).y(), 3 + 1.6 - gravity * 0.08, 0.006);
    EXPECT_LT((velocity_of("Box", 1.5) - Vec3(1, 0, 0)).norm(), 0.4);
    for (const double time : {0.25, 1.5, 1.6, 2.2}) {
        EXPECT_LT((place_of("Box", time) - Vec3(time, 3, 0)).norm(), 0.006) << time;
        EXPECT_TRUE(frame_of("Box", time).linear().isIdentity(0.04F)) << time;
    }
}

TEST_F(Physics, BakingAgainGivesTheSameKeysAndTheOwnKeysComeBack) {
    for (int n = 0; n < 4; ++n) {
        add(n % 2 == 0 ? "box" : "cylinder",
            fmt::format(R"("name": "P{0}", "size": 0.3, "position": [{1}, {2}, 0], "angles": [{0}, 0.3, 0.2])", n,
                        0.05 * n, 0.4 + 0.55 * n));
        set(fmt::format("P{}", n), R"("bounce": 0.3)");
    }
    key("P0", "transform.translation", 0, "[0, 0.4, 0]");
    key("P0", "transform.translation", 1, "[0.2, 0.4, 0]");
    const Scene own = scene();
    EXPECT_TRUE(needs_physics_bake(scene()));
    bake(1.5);
    EXPECT_FALSE(needs_physics_bake(scene()));
    const Value once = scene_to_value(scene());
    bake(1.5);
    EXPECT_TRUE(scene_to_value(scene()) == once);
    EXPECT_FALSE(needs_physics_bake(scene_from_value(once)));
    run(R"({"op": "clear_physics"})");
    EXPECT_TRUE(scene_to_value(scene()) == scene_to_value(own));
}

TEST_F(Physics, MovingTheFirstKeyOfABakeMovesTheNextBake) {
    add_ball("[0, 1, 0]", R"("bounce": 0)");
    bake(1);
    key("Ball", "transform.translation", 0.25, "[0, 3, 0]");
    EXPECT_FALSE(needs_physics_bake(scene()));
    key("Ball", "transform.translation", 0, "[2, 1, 0]");
    EXPECT_TRUE(needs_physics_bake(scene()));
    EXPECT_THAT(bake(1).warnings, ElementsAre(HasSubstr("had been edited")));
    EXPECT_LT((place_of("Ball", 1) - Vec3(2, 0.1F, 0)).norm(), 0.005);
}

TEST_F(Physics, WhatStartsInsideSomethingIsEasedOutAndGainsNoSpeed) {
    add_ball("[3, -0.2, 0]", R"("bounce": 1)");
    for (const char* name : {"A", "B"}) {
        add("box", fmt::format(R"("name": "{}", "size": 0.4)", name));
        set(name, R"("bounce": 1)");
    }
    EXPECT_THAT(bake(1.5).warnings, ElementsAre(HasSubstr("inside the floor"), HasSubstr("'B'"), HasSubstr("'A'")));
    for (int frame = 1; frame < 36; ++frame) {
        EXPECT_LT(place_of("Ball", frame / 24.0).y(), 0.11);
        EXPECT_LT(velocity_of("A", frame / 24.0).norm(), 1.5);
    }
    EXPECT_NEAR(place_of("Ball", 1.5).y(), 0.1, 0.005);
    EXPECT_NEAR((place_of("A", 1.5) - place_of("B", 1.5)).norm(), 0.4, 0.05);
}

TEST_F(Physics, WhatCannotBeSimulatedIsRefusedWithItsCause) {
    add("box", R"("size": 0.4)");
    EXPECT_THAT(refusal(R"({"op": "bake_physics"})"), HasSubstr("nothing to simulate"));
    EXPECT_THAT(refusal(R"({"op": "set_physics", "object": "Box", "mass": 0})"), HasSubstr("mass"));
    EXPECT_THAT(refusal(R"({"op": "set_physics", "object": "Box", "start": 2, "end": 1})"), HasSubstr("give back"));
    EXPECT_THAT(refusal(R"({"op": "set_physics", "object": "Box", "role": "ragdoll"})"), HasSubstr("rigged"));
    set("Box", R"("start": 2)");
    EXPECT_THAT(refusal(R"({"op": "bake_physics", "seconds": 1})"), HasSubstr("nothing before 1 s"));
    key("Box", "visible", 1000, "false", "step");
    EXPECT_THAT(refusal(R"({"op": "bake_physics"})"), HasSubstr("at most 600 s"));
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "name": "Blank"}, {"op": "set_physics", "object": "Blank"},
                           {"op": "bake_physics", "seconds": 1})"),
                HasSubstr("no strokes"));
}

}  // namespace
}  // namespace toile::testing
