#include <QComboBox>

#include "body/labels.h"
#include "canvases/parts.h"
#include "toile/core/weak_cache.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/canvas_pick.h"
#include "toile/tools/canvas_placing.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

const std::array pivots{Vec2(0, 0), Vec2(-1, 0), Vec2(1, 0), Vec2(0, 1), Vec2(0, -1)};

/// More would bury the drawing, whose ink shows where its canvases are.
constexpr std::size_t most_outlines = 24;

bool is_blank(const sketch::Shown& shown) {
    return std::ranges::all_of(shown.layers, [](const sketch::ShownLayer& layer) {
        return layer.strokes.chunks.empty() && layer.views.empty();
    });
}

/// Nothing if all of it is behind the eye.
std::optional<QLineF> seen_part(const View& view, Vec3 from, Vec3 to) {
    const Camera& camera = view.camera;
    const auto depth = [&](const Vec3& point) { return (point - camera.eye).dot(camera.forward()) - 0.01F; };
    if (depth(from) < depth(to)) {
        std::swap(from, to);
    }
    if (!camera.orthographic && depth(from) > 0 && depth(to) < 0) {
        to = from + (to - from) * (depth(from) / (depth(from) - depth(to)));
    }
    const auto a = view.pixel_of(from);
    const auto b = view.pixel_of(to);
    return a && b ? std::optional(QLineF(to_point(*a), to_point(*b))) : std::nullopt;
}

class CanvasTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::CanvasTool)

public:
    explicit CanvasTool(Easel& easel) : easel_(easel), editor_(easel.studio.editor) {}

    [[nodiscard]] QString hint() const override {
        if (easel_.joint_taker()) {
            return tr("Click the joint, or the limb, that the canvas is to hang on  ·  Esc cancels");
        }
        if (easel_.leader() != nullptr && is_on_host(*easel_.leader())) {
            return tr("This canvas lies on a surface, and moves with that  ·  Click another to choose it");
        }
        return tr("Click a canvas to choose it; drag an arrow to move, a ring to turn, the square to scale");
    }

    QWidget* make_options() override {
        QComboBox* pivot =
            make_choice_list(tr("Pivot"),
                             {tr("About the middle"), tr("About the left edge"), tr("About the right edge"),
                              tr("About the top edge"), tr("About the bottom edge")},
                             [this](int index) { easel_.set_pivot(pivots.at(index)); });
        pivot->setPlaceholderText(tr("About the clicked point"));
        easel_.changed.listen(pivot, [this, pivot] {
            const CanvasPart* part = easel_.leader() == nullptr ? nullptr : easel_.leader()->as<CanvasPart>();
            pivot->setEnabled(part != nullptr && !part->mesh);
            pivot->setCurrentIndex(static_cast<int>(std::ranges::find(pivots, easel_.pivot()) - pivots.begin()));
        });
        auto* menu = easel_.studio.actions.menu(Menu::add)->findChild<QMenu*>("new_canvas_menu");
        return make_row({button_for_menu(menu, "add_canvas", tr("New")),
                         with_tip(pivot, tr("What the canvas turns and scales about")),
                         button_for(easel_.studio.actions.find("face_canvas"), Qt::ToolButtonTextBesideIcon), nullptr});
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const auto shown = gizmo();
        handle_ = pointer && shown ? pick_handle(*shown, *pointer) : std::nullopt;
        joint_ = pointer && easel_.joint_taker() ? joint_at(*pointer) : std::nullopt;
        return handle_ || joint_ ? Qt::PointingHandCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        const auto shown = gizmo();
        if (!shown) {
            return std::nullopt;
        }
        const ObjectId object = easel_.leader()->id;
        Vec3 grip = shown->centre;
        if (!handle_) {
            // A clear sheet may fill the picture, and a drag on it is meant for the camera.
            const auto hit = canvas_at(start, false);
            if (!hit || !easel_.is_within(hit->canvas, object)) {
                return std::nullopt;
            }
            grip = hit->position;
        }
        const Handle::Shape shape = handle_ ? handle_->shape : Handle::Shape::arrow;
        const QString step = shape == Handle::Shape::arrow  ? tr("Move %1")
                             : shape == Handle::Shape::ring ? tr("Turn %1")
                                                            : tr("Scale %1");
        return Drag{canvas_gesture(editor_.scene(), object, editor_.time(), *shown, handle_, grip,
                                   easel_.snap_step(start.view, grip), start),
                    step.arg(easel_.name_of(object)), tr("X, Y or Z holds it to one of its axes  ·  Ctrl snaps")};
    }

    bool click(const Pointer& pointer) override {
        if (const Easel::JointTaker take = easel_.joint_taker()) {
            if (const auto joint = joint_at(pointer)) {
                easel_.ask_for_joint({});
                take(*joint, pointer);
            }
            return true;
        }
        const auto hit = canvas_at(pointer, true);
        if (hit) {
            std::vector<ObjectId> objects = pointer.shift ? easel_.chosen() : std::vector<ObjectId>();
            if (const ObjectId meant = meant_by(hit->canvas); std::erase(objects, meant) == 0) {
                objects.push_back(meant);
                easel_.desk.choose_canvas(hit->canvas);
            }
            easel_.choose(std::move(objects));
            bring_gizmo_to(*hit, pointer.view);
        }
        return hit || handle_;
    }

    bool key(int key) override {
        if (key == Qt::Key_Delete && easel_.chosen().size() > 1) {
            easel_.trigger("delete_canvas");
            return true;
        }
        const bool cancels = key == Qt::Key_Escape && easel_.joint_taker();
        if (cancels) {
            easel_.ask_for_joint({});
        }
        return cancels;
    }

    void paint(QPainter& painter, const View& view) override {
        const Frame& frame = editor_.frame();
        if (easel_.joint_taker()) {
            for (const PosedSkeleton& posed : frame.skeletons) {
                paint_skeleton(painter, view, posed);
            }
            if (const PosedSkeleton* posed = joint_ ? skeleton_in(frame, joint_->object) : nullptr) {
                paint_joint(painter, view, posed->world_from_joint[joint_->joint].translation(),
                            joint_label(posed->skeleton->joints[joint_->joint].name));
            }
            return;
        }
        for (const bool lit : {false, true}) {
            painter.setPen(lit ? QPen(QColor(0xff, 0x8a, 0x1e), 1.6) : QPen(QColor(128, 132, 140, 170), 0));
            for (const PlacedCanvas& placed : frame.canvases) {
                const auto holds = [&](ObjectId object) { return easel_.is_within(placed.object, object); };
                if (std::ranges::any_of(easel_.chosen(), holds) == lit && !placed.shown->on_skin &&
                    (lit || frame.canvases.size() <= most_outlines || is_blank(*placed.shown))) {
                    paint_sheet(painter, view, placed);
                }
            }
        }
        if (const auto shown = gizmo()) {
            paint_gizmo(painter, view, *shown, handle_);
        }
    }

private:
    static bool is_on_host(const Object& object) {
        return object.as<CanvasPart>() != nullptr && object.as<CanvasPart>()->host != 0;
    }

    /// A first click means the group that a canvas is in, and a second the canvas itself.
    [[nodiscard]] ObjectId meant_by(ObjectId canvas) const {
        const Object* group = editor_.scene().find(editor_.scene().at(canvas).parent.object);
        const bool is_group = group != nullptr && group->as<GroupPart>() != nullptr;
        const bool entered = is_group && easel_.leader() != nullptr && easel_.is_within(easel_.leader()->id, group->id);
        return is_group && !entered ? group->id : canvas;
    }

    [[nodiscard]] std::optional<Gizmo> gizmo() const {
        const Object* leader = easel_.leader();
        if (leader == nullptr || !leader->visible || is_on_host(*leader) || easel_.joint_taker()) {
            return std::nullopt;
        }
        return canvas_gizmo(editor_.scene(), leader->id, editor_.time(), easel_.pivot());
    }

    /// A plane has no edge, and its origin may lie far outside the picture.
    void bring_gizmo_to(const CanvasHit& hit, const View& view) {
        const auto shown = gizmo();
        if (!shown || easel_.leader()->id != hit.canvas || easel_.desk.part()->mesh) {
            return;
        }
        const Vec2 half = Vec2(view.size.width, view.size.height) / 2;
        if (const auto pixel = view.pixel_of(shown->centre);
            !pixel || ((*pixel - half).cwiseAbs() - half).maxCoeff() > -Gizmo::ring_pixels) {
            const Vec3 place = easel_.world_from_canvas().inverse() * hit.position;
            easel_.set_pivot(place.head<2>().cwiseQuotient(easel_.desk.part()->look.size / 2));
        }
    }

    std::optional<CanvasHit> canvas_at(const Pointer& pointer, bool clear_sheets) {
        const Frame& frame = editor_.frame();
        return pick_canvas(frame, pointer, {.cover = pick_surface(frame, pointer.ray()), .clear_sheets = clear_sheets});
    }

    std::optional<JointHit> joint_at(const Pointer& pointer) {
        const auto hit = pick_joint(editor_.frame(), pointer);
        return hit && editor_.scene().at(hit->object).as<RiggedPart>() != nullptr ? hit : std::nullopt;
    }

    void paint_sheet(QPainter& painter, const View& view, const PlacedCanvas& placed) {
        const sketch::PlacedSheet sheet = sheet_of(placed, view.camera);
        const auto line = [&](const Vec3& from, const Vec3& to) {
            if (const auto seen = seen_part(view, from, to)) {
                painter.drawLine(*seen);
            }
        };
        if (const auto& facets = placed.shown->posed) {
            for (const auto& [from, to] : edges_.get(facets, [&] { return feature_edges(*facets); })) {
                line(sheet.world_from_canvas * from, sheet.world_from_canvas * to);
            }
            return;
        }
        for (const Vec2& side : std::span(pivots).subspan(1)) {
            const auto [from, to] = edge_of(sheet, side);
            line(from, to);
        }
    }

    Easel& easel_;
    Editor& editor_;
    std::optional<Handle> handle_;
    std::optional<JointHit> joint_;
    WeakCache<sketch::Facets, std::vector<std::array<Vec3, 2>>> edges_;
};

}  // namespace

std::unique_ptr<Tool> make_canvas_tool(Easel& easel) {
    return std::make_unique<CanvasTool>(easel);
}

}  // namespace toile::studio
