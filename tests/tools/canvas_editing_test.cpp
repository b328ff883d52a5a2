#include <gtest/gtest.h>

#include "toile/core/fields.h"
#include "toile/ops/document.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/tools/canvas_pick.h"
#include "toile/tools/canvas_placing.h"
#include "toile/tools/navigation.h"
#include "toile/tools/stroke_editing.h"

namespace toile {
namespace {

const View slanted{{.eye = {2, 1.6F, 4}, .target = {0, 1, 0}}, {800, 600}};
const View frontal{{.eye = {0, 1, 5}, .target = {0, 1, 0}}, {800, 600}};

Pointer at(const View& view, const Vec3& point) {
    return {view, view.pixel_of(point).value()};
}

Call change_of(ObjectId canvas, sketch::StrokeId id) {
    return {"transform_strokes", Value::Record{{"canvas", canvas}, {"strokes", Value::List{id}}}};
}

class CanvasGestures : public ::testing::Test {
protected:
    ObjectId add(const Vec3& position, const Vec3& normal = Vec3::UnitZ()) {
        const Value::Record parameters{{"position", to_value(position)}, {"normal", to_value(normal)}};
        return from_value<ObjectId>(document.apply({"add_canvas", parameters}).data.at("object"));
    }

    sketch::StrokeId draw(ObjectId canvas, const Vec2& from, const Vec2& to) {
        const Value::Record parameters{{"canvas", canvas},
                                       {"brush", Value::Record{{"width", 0.01}, {"taper", 0}}},
                                       {"points", Value::List{to_value(from), to_value(to)}}};
        return from_value<sketch::StrokeId>(document.apply({"draw_stroke", parameters}).data.at("stroke"));
    }

    [[nodiscard]] sketch::StrokeView stroke(ObjectId canvas, sketch::StrokeId id) const {
        return document.scene().at(canvas).as<CanvasPart>()->drawing.layers[0].cels[0].strokes.find(id).value();
    }

    [[nodiscard]] Affine frame_of(ObjectId object) const { return world_from_object(document.scene(), object); }

    /// Drags the box around a stroke between two places on its canvas.
    void drag_box(ObjectId canvas, sketch::StrokeId id, const BoxGrip& grip, const Vec2& from, const Vec2& to) {
        const auto pointer = [&](const Vec2& place) {
            return at(slanted, frame_of(canvas) * Vec3(place.x(), place.y(), 0));
        };
        const auto box = std::make_shared<StrokeBox>(*box_around(std::array{stroke(canvas, id)}, {frame_of(canvas)}));
        document.apply(box_gesture(change_of(canvas, id), box, grip, 0.1F, pointer(from))->follow(pointer(to)).call);
    }

    void expect_ends(ObjectId canvas, sketch::StrokeId id, const Vec2& first, const Vec2& last) const {
        EXPECT_LT((stroke(canvas, id).points.front().spot.at.head<2>() - first).norm(), 0.008F);
        EXPECT_LT((stroke(canvas, id).points.back().spot.at.head<2>() - last).norm(), 0.008F);
    }

    Document document;
};

TEST_F(CanvasGestures, TheBoxMovesTurnsScalesAndMirrorsWithinASlantedCanvas) {
    const ObjectId canvas = add({0, 1, 0}, Vec3(-0.3F, 0.2F, 1));
    const sketch::StrokeId id = draw(canvas, {0, 0}, {0.4F, 0.2F});
    drag_box(canvas, id, {}, {0.2F, 0.1F}, {0, 0});
    expect_ends(canvas, id, {-0.2F, -0.1F}, {0.2F, 0.1F});
    drag_box(canvas, id, {BoxGrip::Use::turn}, {0, 0.3F}, {-0.5F, 0});
    expect_ends(canvas, id, {0.1F, -0.2F}, {-0.1F, 0.2F});
    drag_box(canvas, id, {BoxGrip::Use::scale, {-1, 1}}, {-0.105F, 0.205F}, {-0.315F, 0.615F});
    expect_ends(canvas, id, {0.1F, -0.2F}, {-0.3F, 0.6F});
    EXPECT_NEAR(stroke(canvas, id).points.back().width, 0.02F, 1e-3);
    drag_box(canvas, id, {BoxGrip::Use::scale, {-1, 0}}, {-0.315F, 0}, {0.525F, 0.3F});
    expect_ends(canvas, id, {0.11F, -0.2F}, {0.51F, 0.6F});
}

TEST_F(CanvasGestures, ABoxSeenFromItsEdgeCannotBeDraggedAndADotCanBeMoved) {
    const ObjectId canvas = add({0, 1, 0}, Vec3::UnitX());
    const sketch::StrokeId id = draw(canvas, {0, 0}, {0, 0});
    const auto box = std::make_shared<StrokeBox>(*box_around(std::array{stroke(canvas, id)}, {frame_of(canvas)}));
    EXPECT_EQ(box_gesture(change_of(canvas, id), box, {}, 0.1F, at(frontal, {0, 1, 0})), nullptr);
    const View side{{.eye = {4, 1, 0}, .target = {0, 1, 0}}, frontal.size};
    EXPECT_EQ(box->grip_at(at(side, {0, 1, 0})), BoxGrip{});
    EXPECT_EQ(box->grip_at(at(side, {0, 1.5F, 0})), std::nullopt);
}

TEST_F(CanvasGestures, APullGoesSquareToTheCanvasAndSaysWhyANarrowOneIsRefused) {
    const ObjectId canvas = add({0, 1, 0});
    const sketch::StrokeId id = draw(canvas, {-0.5F, 0}, {0.5F, 0});
    const auto outline = std::make_shared<PullOutline>();
    const Vec3 grip(0, 1, 0);
    const auto pull =
        pull_gesture(canvas, stroke(canvas, id), {frame_of(canvas)}, grip, 0.1F, outline, at(frontal, grip));
    std::ignore = pull->follow(at(frontal, {0, 1.002F, 0}));
    EXPECT_FALSE(outline->refusal.empty());
    const Call call = pull->follow(at(frontal, {0.3F, 1.6F, 0})).call;
    EXPECT_EQ(outline->refusal, "");
    const ObjectId curved = from_value<ObjectId>(document.apply(call).data.at("object"));
    const Box box = bounds(document.scene().at(curved).as<CanvasPart>()->mesh->positions.to_vector());
    EXPECT_LT((box.min() - Vec3(-0.5F, 0, -0.6F)).norm() + (box.max() - Vec3(0.5F, 0, 0)).norm(), 0.01F);
}

TEST_F(CanvasGestures, APullKeepsUpWithThePointerInPerspectiveAndItsCanvasIsRuled) {
    const ObjectId canvas = add({0, 1, 0});
    const sketch::StrokeId id = draw(canvas, {-2, 0}, {-1, 0});
    const Vec3 grip(-1.5F, 1, 0);
    const auto pull = pull_gesture(canvas, stroke(canvas, id), {frame_of(canvas)}, grip, 0.1F,
                                   std::make_shared<PullOutline>(), at(frontal, grip));
    const Proposal proposal = pull->follow(at(frontal, {-1.5F, 1, -4}));
    EXPECT_NEAR(proposal.amount, 4, 0.01);

    const ObjectId curved = from_value<ObjectId>(document.apply(proposal.call).data.at("object"));
    float length = 0;
    for (const auto& [from, to] : facet_grid(*rest_facets(*document.scene().at(curved).as<CanvasPart>()))) {
        length += (to - from).norm();
    }
    // The rim of a sheet of 1 m by 4 m, and lines a quarter of a metre apart: sixteen across it and four along it.
    EXPECT_NEAR(length, 10 + 16 * 1 + 4 * 4, 0.1);
}

TEST_F(CanvasGestures, TheGizmoWorksInTheCanvassOwnAxesAndKeepsItsPivot) {
    const Vec3 normal = Vec3(-1, 0, 1).normalized();
    const ObjectId canvas = add({0, 1, 0}, normal);
    const auto drag = [&](Handle handle, const Vec2& pivot, const Vec2& from, const Vec2& to) {
        const Gizmo gizmo = canvas_gizmo(document.scene(), canvas, {}, pivot);
        const Vec2 centre = *slanted.pixel_of(gizmo.centre);
        const auto gesture =
            canvas_gesture(document.scene(), canvas, {}, gizmo, handle, gizmo.centre, 0.1F, {slanted, centre + from});
        const Proposal proposal = gesture->follow({.view = slanted, .pixel = centre + to, .snap = true});
        document.apply(proposal.call);
        return static_cast<float>(proposal.amount);
    };
    const float moved = drag({Handle::Shape::arrow, 2}, {0, 0}, {-50, 0}, {-140, 30});
    EXPECT_GT(moved, 0.25F);
    EXPECT_NEAR(std::remainder(moved, 0.1F), 0, 1e-5);
    EXPECT_LT((frame_of(canvas).translation() - Vec3(0, 1, 0) - moved * normal).norm(), 1e-4F);

    const Vec3 hinge = frame_of(canvas) * Vec3(1, 0, 0);
    const float angle = drag({Handle::Shape::ring, 1}, {1, 0}, {0, 10}, {46, 10});
    EXPECT_NEAR(degrees(angle), 45, 1e-3);
    EXPECT_LT((frame_of(canvas).linear().col(2) - Vec3::UnitZ()).norm(), 1e-4F);
    EXPECT_NEAR(drag({Handle::Shape::knob}, {1, 0}, {-60, 60}, {-121, 121}), 2, 1e-5);
    EXPECT_LT((document.scene().at(canvas).transform.scale - Vec3(2, 2, 2)).norm(), 1e-4F);
    EXPECT_LT((frame_of(canvas) * Vec3(1, 0, 0) - hinge).norm(), 1e-4F);
}

TEST_F(CanvasGestures, AHingedSheetSharesAnEdgeAndFacesTheEye) {
    const sketch::PlacedSheet wall{Affine(Eigen::Translation3f(0, 1, 0)), {3, 2}};
    for (const Vec2& side : {Vec2(-1, 0), Vec2(1, 0), Vec2(0, 1), Vec2(0, -1)}) {
        const auto edge = edge_of(wall, side);
        const HingedSheet hinged = sheet_hinged_on(wall, edge, frontal.camera);
        const auto shared = edge_of(hinged.sheet, hinged.side);
        for (const Vec3& end : edge) {
            EXPECT_LT(std::min((end - shared[0]).norm(), (end - shared[1]).norm()), 1e-5F);
        }
        EXPECT_LT((hinged.sheet.world_from_canvas.linear().col(2) + Vec3(side.x(), side.y(), 0)).norm(), 1e-5F);
        EXPECT_GT(hinged.sheet.world_from_canvas.translation().z(), 0);
    }
    EXPECT_THROW(std::ignore = sheet_hinged_on(wall, {Vec3(1, 1, 0), Vec3(1, 1, 0)}, frontal.camera), Error);
}

TEST_F(CanvasGestures, FacingACanvasShowsItSquareAndWhole) {
    const ObjectId canvas = add({3, 2, -1}, Vec3(-1, 1, 1));
    draw(canvas, {0, 0}, {2.5F, 0.5F});
    const View faced{camera_facing(evaluate(document.scene()).canvases.front(), slanted), slanted.size};
    const Vec2 left = *faced.pixel_of(frame_of(canvas) * Vec3(-1, 0.5F, 0));
    const Vec2 right = *faced.pixel_of(frame_of(canvas) * Vec3(2.5F, 0.5F, 0));
    EXPECT_NEAR(left.y(), right.y(), 0.05F);
    EXPECT_NEAR(left.x(), 40, 3);
    EXPECT_NEAR(right.x(), 760, 3);
}

TEST_F(CanvasGestures, InkAndPaperArePickedAndAClearSheetIsLookedThrough) {
    const ObjectId far = add({0, 1, -2});
    const ObjectId near = add({0, 1, 1});
    const sketch::StrokeId id = draw(far, {-1, 0}, {1, 0});
    const Pointer middle = at(frontal, {0, 1, 0});
    const Pointer above = at(frontal, {0, 1.5F, 1});
    const auto pick = [&](const Pointer& pointer, const CanvasSearch& search = {}) {
        const auto hit = pick_canvas(evaluate(document.scene()), pointer, search).value_or(CanvasHit{});
        return std::pair(hit.canvas, hit.stroke);
    };
    EXPECT_EQ(pick(middle, {.clear_sheets = true}), std::pair(far, id));
    EXPECT_NEAR(pivot_under(evaluate(document.scene()), middle).z(), -2, 1e-4);
    EXPECT_EQ(pick(above).first, 0);
    EXPECT_EQ(pick(above, {.clear_sheets = true}).first, near);
    EXPECT_EQ(pick(middle, {.cover = SurfaceHit{.position = {0, 1, 0}}}).first, 0);
    document.apply({"set_canvas", Value::Record{{"canvas", near}, {"paper", Value::List{1, 1, 1, 1}}}});
    EXPECT_EQ(pick(middle), std::pair(near, 0U));
}

}  // namespace
}  // namespace toile
