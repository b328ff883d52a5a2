#include <gtest/gtest.h>

#include "toile/body/measurements.h"
#include "toile/tools/gizmo.h"
#include "toile/tools/navigation.h"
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

}  // namespace
}  // namespace toile
