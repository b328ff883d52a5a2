#include <gtest/gtest.h>

#include "support/tubes.h"
#include "toile/body/measurements.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/tools/gizmo.h"
#include "toile/tools/navigation.h"
#include "toile/tools/skinning.h"
#include "toile/tools/taping.h"

namespace toile {
namespace {

const View slanted{{.eye = {2, 1.6F, 3}, .target = {0, 1, 0}}, {800, 600}};
const View frontal{{.eye = {0, 1, 4}, .target = {0, 1, 0}, .orthographic = true}, {800, 600}};

Pointer at(const View& view, const Vec3& point) {
    return {view, *view.pixel_of(point)};
}

/// A square that faces +Z.
Drawable wall(ObjectId object, float z) {
    auto topology = std::make_shared<Topology>();
    topology->add_face(std::array<Index, 4>{0, 1, 2, 3});
    const std::array corners{Vec3(-1, 0, 0), Vec3(1, 0, 0), Vec3(1, 2, 0), Vec3(-1, 2, 0)};
    return {.object = object,
            .surface = {.mesh = {topology, ChunkedArray<Vec3>(corners)}},
            .world_from_model = Affine(Eigen::Translation3f(0, 0, z))};
}

ShownTape hoop(float radius) {
    ShownTape tape{.body = 1, .name = "waist", .value = 2 * pi * radius, .line = {.closed = true}};
    for (int i = 0; i < 64; ++i) {
        tape.line.points.emplace_back(Vec3::UnitY() +
                                      turn(static_cast<float>(i) * pi / 32, Vec3::UnitY()) * Vec3(radius, 0, 0));
    }
    return tape;
}

TEST(Navigation, OrbitAndZoomLeaveThePivotWhereItIsAndPanCarriesItAlong) {
    const Vec3 pivot(0.3F, 0.5F, 0.2F);
    const Vec2 by(70, -25);
    for (const View& view : {slanted, frontal}) {
        const auto moved = [&](Navigation how) -> Vec2 {
            return *project(navigated(view, how, pivot, by), view.size, pivot) - *view.pixel_of(pivot);
        };
        EXPECT_LT(moved(Navigation::orbit).norm(), 0.05F);
        EXPECT_LT(moved(Navigation::zoom).norm(), 0.05F);
        EXPECT_LT((moved(Navigation::pan) - by).norm(), 0.05F);
    }
}

TEST(Navigation, NeverTurnsOverOrPassesThroughThePivot) {
    View view = slanted;
    for (int i = 0; i < 200; ++i) {
        view.camera = navigated(view, Navigation::orbit, slanted.camera.target, {3, 40});
        view.camera = zoomed(view.camera, slanted.camera.target, 2);
    }
    EXPECT_LT(view.camera.forward().y(), -0.99F);
    EXPECT_GT(view.camera.eye.y(), slanted.camera.target.y() + 0.01F);
    EXPECT_GT(zoomed(view.camera, slanted.camera.target, 0.5F).distance(), 1.9F * view.camera.distance());
}

TEST(Picking, FindsTheNearerOfTwoSurfaces) {
    const Frame frame{.drawables = {wall(1, -0.5F), wall(2, 0.25F)}};
    const auto hit = pick_surface(frame, at(slanted, {0.2F, 1.3F, 0.25F}).ray());
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->object, 2);
    EXPECT_TRUE(hit->position.isApprox(Vec3(0.2F, 1.3F, 0.25F), 1e-4F));
}

TEST(Picking, PassesOverATapeBehindASurface) {
    const std::array tapes{hoop(0.12F)};
    const Pointer pointer = at(frontal, {0.05F, 1, 0});
    EXPECT_TRUE(pick_tape(tapes, {.drawables = {wall(1, 0)}}, pointer));
    EXPECT_FALSE(pick_tape(tapes, {.drawables = {wall(1, 0.3F)}}, pointer));
}

TEST(Picking, OffersJointsAsTheyGetRoom) {
    auto skeleton = std::make_shared<Skeleton>();
    skeleton->joints = {{.name = "vl4"}, {.name = "humanoid_root"}};
    const PosedSkeleton posed{
        1, skeleton, {Affine(Eigen::Translation3f(0, 1.02F, 0)), Affine(Eigen::Translation3f(0, 1, 0))}};
    const auto far = joint_marks(posed, frontal);
    ASSERT_EQ(far.size(), 1);
    EXPECT_EQ(far[0].joint, 1);
    EXPECT_EQ(joint_marks(posed, {zoomed(frontal.camera, Vec3::UnitY(), 10), frontal.size}).size(), 2);
}

TEST(DraggingATape, KeepsTheEdgeOfAGirthUnderThePointerOnEitherSide) {
    const std::array tapes{hoop(0.12F)};
    for (const float side : {-1.0F, 1.0F}) {
        const Pointer start = at(frontal, {side * 0.12F, 1, 0});
        const auto gesture = drag_tape_gesture(pick_tape(tapes, {}, start).value(), 0.01, start);
        const Proposal wider = gesture->follow(at(frontal, {side * 0.15F, 1.1F, 0}));
        EXPECT_NEAR(wider.call.parameters.at("set").at("waist").number(), 2 * pi * 0.15, 0.001);
        EXPECT_EQ(gesture->follow(at(frontal, {-side, 1, 0})).amount, measurement_info("waist").minimum);
    }
}

TEST(DraggingATape, ByItsLabelChangesAGirthByAMillimetreOrTwoAPixel) {
    const ShownTape tape = hoop(0.15F);
    const Pointer start = at(frontal, {0.6F, 1, 0});
    const auto gesture = drag_tape_gesture(grip_tape(tape, start), 0.01, start);
    EXPECT_NEAR(gesture->follow({frontal, start.pixel + Vec2(20, 0)}).amount - tape.value, 0.03, 0.01);
}

TEST(DraggingATape, MakesAHeightGreaterUpwardsWhereverItIsHeld) {
    const std::array tapes{ShownTape{1, "stature", 1.7, {.points = {{0, 1.7F, 0}, {0, 0, 0}}}}};
    const Pointer start = at(frontal, {0, 0.3F, 0});
    const auto gesture = drag_tape_gesture(pick_tape(tapes, {}, start).value(), 0.01, start);
    EXPECT_NEAR(gesture->follow(at(frontal, {0, 0.4F, 0})).amount, 1.8, 0.001);
}

TEST(Gizmo, KeepsItsSizeInThePictureAndHidesTheArrowThatPointsAtTheCamera) {
    const Gizmo gizmo{.centre = Vec3::UnitY(), .arrows = true};
    for (const float zoom : {1.0F, 7.0F}) {
        const View view{zoomed(frontal.camera, gizmo.centre, zoom), frontal.size};
        const Vec2 centre = *view.pixel_of(gizmo.centre);
        EXPECT_EQ(pick_handle(gizmo, {view, centre + Vec2(1, 1).normalized() * Gizmo::ring_pixels}),
                  (Handle{Handle::Shape::ring, 2}));
        EXPECT_EQ(pick_handle(gizmo, {view, centre - Vec2(0, Gizmo::arrow_pixels)}), (Handle{Handle::Shape::arrow, 1}));
        EXPECT_EQ(handle_lines(gizmo, view).size(), 5);
    }
}

/// Upright tubes, each a surface of one character. A negative scale turns them inside out.
PosedSkin tubes(const std::vector<std::pair<float, float>>& radii_and_centres, float z_scale = 1) {
    auto part = std::make_shared<CharacterPart>();
    part->figure.skeleton = std::make_shared<const Skeleton>();
    for (const auto& [radius, x] : radii_and_centres) {
        Mesh mesh = testing::prisms({testing::circle(radius, x, 64)});
        std::vector<Vec3> positions = mesh.positions.to_vector();
        for (Vec3& position : positions) {
            position.z() *= z_scale;
        }
        mesh.positions.assign(positions);
        part->figure.surfaces.push_back({.mesh = mesh});
    }
    Scene scene;
    const ObjectId id = scene.add({.name = "tubes", .part = part});
    return {scene.at(id), evaluate(scene)};
}

TEST(PosedSkin, TheMiddleIsThatOfAllThatOverlapsAndOfNothingBehindIt) {
    const Ray from_the_left{{5, 0.5F, 0.01F}, -Vec3::UnitX()};
    for (const float z_scale : {1.0F, -1.0F}) {
        // From X = 0.4 to 0.0, and another further on.
        const PosedSkin skin = tubes({{0.1F, 0.3F}, {0.15F, 0.15F}, {0.1F, -0.5F}}, z_scale);
        EXPECT_NEAR(skin.middle(from_the_left)->x(), 0.2F, 0.002F) << z_scale;
        EXPECT_FALSE(skin.middle({{5, 0.5F, 1}, -Vec3::UnitX()}));
    }
}

TEST(Stroke, HugsTheSkinAndIsLiftedOverAGap) {
    const auto skin = std::make_shared<const PosedSkin>(tubes({{0.1F, -0.3F}, {0.1F, 0.3F}}));
    const auto stroke = stroke_gesture({"paint_weights"}, skin, 0.03F, at(frontal, {-0.35F, 0.5F, 0}));
    const Value parameters = stroke->follow(at(frontal, {0.35F, 0.5F, 0})).call.parameters;
    const Value::List& points = parameters.at("points").list();
    const Value::List& pressures = parameters.at("pressures").list();
    ASSERT_GT(points.size(), 20);
    for (std::size_t i = 1; i < points.size(); ++i) {
        const auto part = [&](std::size_t point, int axis) { return points[point].list()[axis].number(); };
        EXPECT_NEAR(std::hypot(std::abs(part(i, 0)) - 0.3, part(i, 2)), 0.1, 0.001);
        if (part(i, 0) * part(i - 1, 0) < 0) {
            EXPECT_EQ(pressures[i].number() + pressures[i - 1].number(), 0);
        }
    }
}

TEST(DragSkin, TakesTheDepthAtWhichTheHullLiesUnderThePointer) {
    const Reach reach{.corners = {{0, 1, 0}, {0.2F, 1, -0.4F}, {0, 1.2F, 0}}};
    const auto drag = drag_skin_gesture({"drag_skin"}, reach.corners[0], reach, at(frontal, reach.corners[0]));
    const Value to = drag->follow(at(frontal, {0.1F, 1.05F, 0})).call.parameters.at("to");
    EXPECT_NEAR(to.list()[0].number(), 0.1, 1e-4);
    EXPECT_NEAR(to.list()[2].number(), -0.2, 0.005);
}

}  // namespace
}  // namespace toile
