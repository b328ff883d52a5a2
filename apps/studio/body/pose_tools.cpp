#include "body/labels.h"
#include "body/tools.h"
#include "editor/strings.h"
#include "toile/scene/body_part.h"
#include "toile/tools/posing.h"
#include "viewport/marks.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

/// The joints that have room, each joined to the nearest such joint above it.
void paint_skeleton(QPainter& painter, const View& view, const PosedSkeleton& posed) {
    const std::vector<JointMark> marks = joint_marks(posed, view);
    for (const JointMark& mark : marks) {
        int above = posed.skeleton->joints[mark.joint].parent;
        while (above > 0 && std::ranges::count(marks, above, &JointMark::joint) == 0) {
            above = posed.skeleton->joints[above].parent;
        }
        if (above >= 0) {
            const Polyline bone{.points = {posed.world_from_joint[above].translation(),
                                           posed.world_from_joint[mark.joint].translation()}};
            paint_line(painter, view, bone, QColor(255, 255, 255, 170), 1);
        }
    }
    for (const JointMark& mark : marks) {
        paint_dot(painter, to_point(mark.pixel), 3, Qt::white);
    }
}

class PoseTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PoseTool)

public:
    explicit PoseTool(const Studio& studio) : editor_(studio.editor), actions_(studio.actions) {}

    [[nodiscard]] QString hint() const override {
        return handle_ ? tr("Drag to turn about this axis")
                       : tr("Drag a limb to turn it, or click a joint for its rings");
    }

    QWidget* make_options() override {
        auto* options = new QWidget;
        auto* row = new QHBoxLayout(options);
        row->setContentsMargins({});
        for (const char* id : {"reset_joint", "reset_pose"}) {
            row->addWidget(button_for(actions_.find(id), Qt::ToolButtonTextBesideIcon));
        }
        row->addStretch();
        return options;
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        handle_ = pointer ? handle_at(*pointer) : std::nullopt;
        pointed_ = pointer && !handle_ ? joint_at(*pointer) : std::nullopt;
        return handle_ || pointed_ ? Qt::PointingHandCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        const auto hit = handle_ ? selected() : std::exchange(pointed_, std::nullopt);
        if (!hit) {
            return std::nullopt;
        }
        select(*hit);
        const auto axis = handle_ ? std::optional(handle_->axis) : std::nullopt;
        return Drag{turn_joint_gesture(editor_.scene(), editor_.time(), *hit, axis, start),
                    tr("Turn %1").arg(joint_label(editor_.selection().joint).toLower()),
                    tr("X, Y or Z holds the turn to an axis  ·  Ctrl snaps to 15°")};
    }

    bool click(const Pointer& pointer) override {
        const auto hit = joint_at(pointer);
        // A joint's own dot may lie under a ring.
        if (hit && (!hit->skin || !handle_at(pointer))) {
            select(*hit);
        }
        return hit || handle_at(pointer);
    }

    void paint(QPainter& painter, const View& view) override {
        const PosedSkeleton* current = editor_.body() == nullptr ? nullptr : posed(editor_.body()->id);
        if (current != nullptr) {
            paint_skeleton(painter, view, *current);
        }
        if (const auto hit = selected()) {
            paint_gizmo(painter, view, joint_gizmo(*posed(hit->object), hit->joint), handle_);
            paint_joint(painter, view, *hit, false);
        }
        if (pointed_) {
            paint_joint(painter, view, *pointed_, true);
        }
    }

private:
    const PosedSkeleton* posed(ObjectId body) { return skeleton_in(editor_.frame(), body); }

    std::optional<JointHit> selected() {
        const Selection& selection = editor_.selection();
        const PosedSkeleton* skeleton = posed(selection.object);
        const auto joint = skeleton == nullptr ? std::nullopt : skeleton->skeleton->find_joint(selection.joint);
        return joint ? std::optional(JointHit{selection.object, *joint}) : std::nullopt;
    }

    std::optional<Handle> handle_at(const Pointer& pointer) {
        const auto hit = selected();
        return hit ? pick_handle(joint_gizmo(*posed(hit->object), hit->joint), pointer) : std::nullopt;
    }

    std::optional<JointHit> joint_at(const Pointer& pointer) {
        const auto hit = pick_joint(editor_.frame(), pointer);
        return hit && editor_.scene().at(hit->object).as<BodyPart>() != nullptr ? hit : std::nullopt;
    }

    void select(const JointHit& hit) {
        editor_.select({hit.object, posed(hit.object)->skeleton->joints[hit.joint].name});
    }

    void paint_joint(QPainter& painter, const View& view, const JointHit& hit, bool named) {
        const PosedSkeleton* skeleton = posed(hit.object);
        if (skeleton == nullptr || hit.joint >= std::ssize(skeleton->world_from_joint)) {
            return;
        }
        if (const auto pixel = view.pixel_of(skeleton->world_from_joint[hit.joint].translation())) {
            paint_dot(painter, to_point(*pixel), 5, active_colour());
            if (named) {
                paint_label(painter, view, to_point(*pixel) + QPointF(14, -20),
                            joint_label(skeleton->skeleton->joints[hit.joint].name), {}, false);
            }
        }
    }

    Editor& editor_;
    Actions& actions_;
    std::optional<Handle> handle_;
    std::optional<JointHit> pointed_;
};

class MoveTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::MoveTool)

public:
    explicit MoveTool(Editor& editor) : editor_(editor) {}

    [[nodiscard]] QString hint() const override {
        return tr("Drag a body to slide it, an arrow to move it along that axis, or a ring to turn it");
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const auto shown = gizmo();
        handle_ = pointer && shown ? pick_handle(*shown, *pointer) : std::nullopt;
        if (handle_) {
            return Qt::PointingHandCursor;
        }
        return pointer && pick_surface(editor_.frame(), pointer->ray()) ? Qt::SizeAllCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        const auto hit = handle_ ? SurfaceHit{.object = editor_.body()->id, .position = gizmo()->centre}
                                 : pick_surface(editor_.frame(), start.ray());
        if (!hit) {
            return std::nullopt;
        }
        editor_.select({hit->object});
        const bool turns = handle_ && handle_->shape == Handle::Shape::ring;
        const float step = editor_.preferences.inches.on() ? 0.1524F : 0.1F;
        return Drag{place_gesture(editor_.scene(), hit->object, editor_.time(), handle_, hit->position, step, start),
                    (turns ? tr("Turn %1") : tr("Move %1")).arg(to_qt(editor_.scene().at(hit->object).name)),
                    tr("X, Y or Z holds the drag to an axis  ·  Ctrl snaps")};
    }

    void paint(QPainter& painter, const View& view) override {
        if (const auto shown = gizmo()) {
            paint_gizmo(painter, view, *shown, handle_);
        }
    }

private:
    [[nodiscard]] std::optional<Gizmo> gizmo() const {
        const Object* body = editor_.body();
        if (body == nullptr || !body->visible) {
            return std::nullopt;
        }
        return object_gizmo(editor_.scene(), body->id, editor_.time());
    }

    Editor& editor_;
    std::optional<Handle> handle_;
};

}  // namespace

std::unique_ptr<Tool> make_pose_tool(const Studio& studio) {
    return std::make_unique<PoseTool>(studio);
}

std::unique_ptr<Tool> make_move_tool(const Studio& studio) {
    return std::make_unique<MoveTool>(studio.editor);
}

}  // namespace toile::studio
