#include <fmt/format.h>

#include "animated.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/ghosts.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class KeyedScene : public AnimationTest {
protected:
    /// An edit with auto-key on, or with `all` off.
    void at(double time, const std::string& step, bool all = true) {
        run(fmt::format(R"({{{}, "keyed": {{"time": {}, "all": {}}}}})", step, time, all));
    }
    void set_at(double time, const char* name, const char* path, const char* value, bool all = true) {
        at(time, fmt::format(R"("op": "set_property", "object": "{}", "path": "{}", "value": {})", name, path, value),
           all);
    }
    void bend_at(double time, double angle) {
        at(time,
           fmt::format(R"("op": "turn_joint", "joint": "l_elbow", "angles": [{}, 0, 0], "time": {})", angle, time));
    }
    [[nodiscard]] float bend(std::optional<double> time) const {
        const auto skeleton = skeleton_of(object("Ana"));
        const int elbow = skeleton->joint("l_elbow");
        return joint_angles(skeleton->joints[elbow], shown_pose(scene(), object("Ana"), time)[elbow].rotation).x();
    }
    [[nodiscard]] std::vector<sketch::Stroke> strokes_at(double time) const {
        std::vector<sketch::Stroke> strokes;
        evaluate(scene(), time)
            .canvases.at(0)
            .shown->layers.at(0)
            .strokes.for_each([&](const sketch::StrokeView& stroke) { strokes.emplace_back(stroke); });
        return strokes;
    }
};

TEST_F(KeyedScene, AnEditBecomesAKeyAndTheStoredValueStays) {
    run(R"({"op": "add_canvas", "name": "Wall", "position": [1, 0, 0]})");
    set_at(2, "Wall", "transform.translation", "[5, 0, 0]", false);
    EXPECT_EQ(object("Wall").animation, nullptr);
    document.undo();

    set_at(2, "Wall", "transform.translation", "[5, 0, 0]");
    EXPECT_THAT(key_times(keys_of("Wall")), ElementsAre(0, 2));
    EXPECT_FLOAT_EQ(place_of("Wall", 1).x(), 3);
    EXPECT_FLOAT_EQ(place_of("Wall", std::nullopt).x(), 1);
    EXPECT_EQ(duration(scene()), 2);

    // Back to the stored value is a change too, and one number leaves the others as the keys have them.
    set_at(3, "Wall", "transform.translation", "[1, 0, 0]", false);
    set_at(2, "Wall", "transform.translation.1", "7", false);
    EXPECT_FLOAT_EQ(place_of("Wall", 3).x(), 1);
    EXPECT_TRUE(evaluate(scene(), 2).canvases.at(0).world_from_canvas.translation().isApprox(Vec3(5, 7, 0)));

    const Scene before = scene();
    set_at(2, "Wall", "transform.translation.1", "7");
    EXPECT_EQ(scene(), before);
}

TEST_F(KeyedScene, FlagsStepAndNumbersKeepTheirRanges) {
    run(R"({"op": "add_canvas", "name": "Wall"})");
    set_at(1, "Wall", "visible", "false");
    EXPECT_EQ(evaluate(scene(), 0.99).canvases.size(), 1);
    EXPECT_EQ(evaluate(scene(), 1).canvases.size(), 0);

    at(0.5, R"("op": "set_layer", "opacity": 0)");
    run(R"({"op": "set_layer", "name": "Ink"})");
    EXPECT_FLOAT_EQ(evaluate(scene(), 0.25).canvases.at(0).shown->layers.at(0).opacity, 0.5F);
    EXPECT_EQ(with_values(object("Wall"), {{"look.opacity", {3}}}).as<CanvasPart>()->look.opacity, 1);
    EXPECT_THAT(error_of([&] { std::ignore = keyable(scene(), 1, "look.opacty", 0); }), HasSubstr("'look.opacity'"));
}

TEST_F(KeyedScene, AJointsKeysHoldItsAnglesThroughAChangeOfBody) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "turn_joint", "joint": "l_elbow", "angles": [-0.5, 0, 0]})");
    bend_at(1, -1.5);
    bend_at(2, -1);
    EXPECT_EQ(keys_of("Ana").size(), 1);
    run(R"({"op": "set_body", "set": {"stature": "190cm"}})");
    for (const auto& [time, angle] : {std::pair(0.0, -0.5), {0.5, -1}, {1, -1.5}, {2, -1}}) {
        EXPECT_NEAR(bend(time), angle, 1e-4) << time;
    }
    at(3, R"("op": "reset_pose", "time": 3)", false);
    EXPECT_NEAR(bend(3), bend(std::nullopt), 0.02);
    EXPECT_NEAR(bend(1), -1.5, 1e-4);
    EXPECT_THAT(error_of([&] { std::ignore = keyable(scene(), 1, "spec.sliders.muscle", 0); }),
                HasSubstr("solved once"));
}

TEST_F(KeyedScene, OverAClipATurnIsKeyedAsADifference) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 2})");
    const float first = bend(0.5);
    const float step = bend(2.5) - bend(2);
    bend_at(1, -1.5);
    EXPECT_TRUE(keys_of("Ana").contains("pose.l_elbow"));
    EXPECT_NEAR(bend(0.5), first, 1e-4);
    EXPECT_NEAR(bend(1), -1.5, 1e-3);
    EXPECT_NEAR(bend(2.5) - bend(2), step, 0.01);
}

TEST_F(KeyedScene, WhatIsLetGoStaysWhereItsCarrierWasThen) {
    run(R"({"op": "add_canvas", "name": "Cart"}, {"op": "add_canvas", "name": "Load", "position": [0, 1, 0]})");
    set_at(2, "Cart", "transform.translation", "[4, 0, 0]");
    Scene keyed = scene();
    set_animation(keyed, 2, {.parents = {{.time = 0.5, .parent = {1}}, {.time = 2}}});
    EXPECT_THROW(set_animation(keyed, 1, {.parents = {{.time = 1, .parent = {2}}}}), Error);
    document.reset(keyed);
    set_at(4, "Cart", "transform.translation", "[0, 0, 0]");
    const float carried = 4 - place_of("Cart", 0.5).x();
    EXPECT_LT((place_of("Load", 0.5) - Vec3(0, 1, 0)).norm(), 1e-4);
    EXPECT_LT((place_of("Load", 3) - Vec3(carried, 1, 0)).norm(), 1e-4);
    EXPECT_TRUE(evaluate(scene(), 1.2).canvases.at(1).world_from_canvas.isApprox(frame_of("Load", 1.2)));

    Scene merged = scene();
    merged.merge(scene());
    EXPECT_EQ(motion_stamp(merged, 4), motion_stamp(scene(), 2));
    merged.remove(3);
    EXPECT_TRUE(world_from_object(merged, 4, 1).translation().isApprox(Vec3(0, 1, 0)));
    EXPECT_NE(motion_stamp(merged, 4), motion_stamp(scene(), 2));
}

TEST_F(KeyedScene, ClothGoesWithAKeyedParentAndItsBakeGoesStaleWithTheKeys) {
    run(R"({"op": "add_canvas", "name": "Pole"}, {"op": "add_sheet", "name": "Flag", "width": 0.2, "spacing": 0.1, "at": [0, 3, 0]},
           {"op": "set_parent", "object": "Flag", "parent": "Pole"}, {"op": "pin_cloth", "vertices": [0, 2]})");
    set_at(0.5, "Pole", "transform.translation", "[0.5, 0, 0]");
    run(R"({"op": "bake_cloth", "last": 12})");
    const auto pin = [&](double time) { return evaluate(scene(), time).drawables.at(0).world_positions().at(0); };
    EXPECT_NEAR(pin(0.5).x() - pin(0).x(), 0.5, 2e-3);
    EXPECT_FALSE(bake_status(scene()).stale);
    set_at(0.5, "Pole", "transform.translation", "[1, 0, 0]");
    EXPECT_TRUE(bake_status(scene()).stale);
}

TEST_F(KeyedScene, ASetOfStrokesTurnsAndIsDrawnOnWhileTheOthersStay) {
    run(R"({"op": "add_canvas", "name": "Wall"}, {"op": "draw_stroke", "points": [[1, 0], [3, 0]]},
           {"op": "draw_stroke", "points": [[0, 5], [1, 5]]}, {"op": "add_stroke_set", "strokes": [1], "name": "Spoke"})");
    set_at(1, "Wall", "sets.Spoke.turn", R"("90deg")");
    EXPECT_LT((strokes_at(1)[0].points.back().spot.at - Vec3(2, 1, 0)).norm(), 1e-5);
    EXPECT_EQ(strokes_at(1)[1].points, strokes_at(0)[1].points);
    set_at(3, "Wall", "sets.Spoke.drawn", "0");
    EXPECT_LT((strokes_at(2)[0].points.back().spot.at - Vec3(2, 0, 0)).norm(), 0.05);
    EXPECT_EQ(strokes_at(3).size(), 1);
    run(R"({"op": "delete_stroke_set", "name": "Spoke"})");
    EXPECT_EQ(object("Wall").animation, nullptr);
}

TEST_F(KeyedScene, APoseIsMirroredAndPassesToABodyOfAnotherSize) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "apply_pose", "pose": "Run"}, {"op": "save_pose", "name": "Mine"})");
    const Vec3 hand = place_of("Ana", {}, "r_radiocarpal");
    const Vec3 foot = place_of("Ana", {}, "l_talocrural");
    run(R"({"op": "mirror_pose"})");
    EXPECT_LT((place_of("Ana", {}, "l_radiocarpal") - hand.cwiseProduct(Vec3(-1, 1, 1))).norm(), 2e-3);
    EXPECT_LT((place_of("Ana", {}, "r_talocrural") - foot.cwiseProduct(Vec3(-1, 1, 1))).norm(), 2e-3);
    run(R"({"op": "apply_pose", "pose": "mine", "joint": "l_hip"})");
    EXPECT_LT((place_of("Ana", {}, "l_talocrural") - foot).norm(), 2e-3);
    EXPECT_GT((place_of("Ana", {}, "r_radiocarpal") - hand).norm(), 0.1);

    for (const char* pose : {"Stand", "Sit", "Crouch"}) {
        for (const char* stature : {"150cm", "200cm"}) {
            run(fmt::format(R"({{"op": "set_body", "set": {{"stature": "{}"}}}}, {{"op": "apply_pose", "pose": "{}"}})",
                            stature, pose));
            EXPECT_NEAR(bounds(evaluate(scene()).drawables.at(0).world_positions()).min().y(), 0, 0.025)
                << pose << stature;
        }
    }
}

TEST_F(KeyedScene, OnionSkinsAndTheTrailShowOtherMoments) {
    run(R"({"op": "add_canvas", "name": "Wall"})");
    for (const int second : {1, 2, 3}) {
        set_at(second, "Wall", "transform.translation.0", std::to_string(second).c_str());
    }
    EXPECT_THAT(ghost_times(scene(), 1, 2, 1, 0), ElementsAre(1, 3));
    const std::vector<double> times = ghost_times(scene(), 1, 2.5, 2, 12);
    EXPECT_THAT(times, ElementsAre(1.5, 2, 3));
    const Frame skins = onion_skins(scene(), 1, 2.5, times);
    EXPECT_FLOAT_EQ(skins.canvases.at(0).world_from_canvas.translation().x(), 1.5F);
    EXPECT_LT(skins.canvases[0].shown->look.opacity, skins.canvases.at(1).shown->look.opacity);

    MotionTrail trail(scene(), {1});
    EXPECT_FLOAT_EQ(trail.at(48).x(), 2);
    EXPECT_TRUE(trail.has_key(48));
    EXPECT_FALSE(trail.has_key(47));
}

}  // namespace
}  // namespace toile::testing
