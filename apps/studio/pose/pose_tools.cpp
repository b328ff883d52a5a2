#include "body/labels.h"
#include "editor/strings.h"
#include "pose/posing.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/posing.h"
#include "toile/tools/staging.h"
#include "viewport/marks.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

class PoseTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PoseTool)

public:
    explicit PoseTool(const Studio& studio) : editor_(studio.editor), actions_(studio.actions) {}

    [[nodiscard]] QString hint() const override {
        const Object* rigged = editor_.rigged();
        if (rigged == nullptr) {
            return tr("Click a body or a character to pose it");
        }
        if (figure_of(*rigged).skeleton->joints.empty()) {
            return tr("This mesh has no joints to turn yet: rig it in the Skin workspace");
        }
        return handle_ ? tr("Drag to turn about this axis")
                       : tr("Drag a limb to turn it, or click a joint for its rings");
    }

    QWidget* make_options() override {
        return make_row({button_for(actions_.find("reset_joint"), Qt::ToolButtonTextBesideIcon),
                         button_for(actions_.find("reset_pose"), Qt::ToolButtonTextBesideIcon), nullptr});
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
                    tr("Turn %1").arg(joint_phrase(editor_.selection().joint)),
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
        const PosedSkeleton* current = editor_.rigged() == nullptr ? nullptr : posed(editor_.rigged()->id);
        if (current != nullptr) {
            paint_skeleton(painter, view, *current);
        }
        if (const auto hit = selected()) {
            paint_gizmo(painter, view, joint_gizmo(*posed(hit->object), hit->joint), handle_);
            paint_hit(painter, view, *hit, false);
        }
        if (pointed_) {
            paint_hit(painter, view, *pointed_, true);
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
        return hit && editor_.scene().at(hit->object).as<RiggedPart>() != nullptr ? hit : std::nullopt;
    }

    void select(const JointHit& hit) {
        editor_.select({hit.object, posed(hit.object)->skeleton->joints[hit.joint].name});
    }

    void paint_hit(QPainter& painter, const View& view, const JointHit& hit, bool named) {
        const PosedSkeleton* skeleton = posed(hit.object);
        if (skeleton == nullptr || hit.joint >= std::ssize(skeleton->world_from_joint)) {
            return;
        }
        paint_joint(painter, view, skeleton->world_from_joint[hit.joint].translation(),
                    named ? joint_label(skeleton->skeleton->joints[hit.joint].name) : QString());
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
        return handle_ && handle_->shape == Handle::Shape::knob
                   ? tr("Drag away from the middle to make it larger")
                   : tr("Drag an object to slide it, an arrow to move it along that axis, or a ring to turn it");
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const auto shown = pointer ? gizmo(pointer->view) : std::nullopt;
        handle_ = shown ? pick_handle(*shown, *pointer) : std::nullopt;
        if (handle_) {
            return Qt::PointingHandCursor;
        }
        return pointer && grip_at(*pointer) ? Qt::SizeAllCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        const auto hit =
            handle_ ? SurfaceHit{.object = moved()->id, .position = gizmo(start.view)->centre} : grip_at(start);
        if (!hit) {
            return std::nullopt;
        }
        editor_.select({hit->object});
        const std::array verbs{tr("Turn %1"), tr("Move %1"), tr("Scale %1")};
        const QString& verb = verbs.at(static_cast<std::size_t>(handle_ ? handle_->shape : Handle::Shape::arrow));
        const float step = editor_.preferences.inches.on() ? 0.1524F : 0.1F;
        return Drag{place_gesture(editor_.scene(), hit->object, editor_.time(), handle_, hit->position, step, start),
                    verb.arg(to_qt(editor_.scene().at(hit->object).name)),
                    tr("X, Y or Z holds the drag to an axis  ·  Ctrl snaps")};
    }

    bool click(const Pointer& pointer) override {
        const auto hit = pick_object(editor_.frame(), pointer);
        const bool is_drawing = hit && editor_.scene().at(hit->object).kind() == "canvas";
        if (is_drawing) {
            editor_.select({hit->object});
        }
        return is_drawing;
    }

    void paint(QPainter& painter, const View& view) override {
        if (const auto shown = gizmo(view)) {
            paint_gizmo(painter, view, *shown, handle_);
        }
    }

private:
    /// A floor, a wall or a drawing may fill the view, so it is dragged only once it is selected.
    [[nodiscard]] std::optional<SurfaceHit> grip_at(const Pointer& pointer) const {
        std::optional<SurfaceHit> hit = pick_object(editor_.frame(), pointer);
        if (!hit || hit->object == editor_.selection().object) {
            return hit;
        }
        const Object& object = editor_.scene().at(hit->object);
        if (const Object* group = editor_.scene().find(object.parent.object);
            group != nullptr && group->kind() == "group" && group->id == editor_.selection().object) {
            hit->object = group->id;
            return hit;
        }
        const auto* prop = object.as<PropPart>();
        const bool is_set = prop != nullptr && (prop->shape == PropShape::plane || prop->size.maxCoeff() > 3);
        return is_set || object.kind() == "canvas" ? std::nullopt : hit;
    }

    [[nodiscard]] const Object* moved() const {
        const Object* selected = editor_.scene().find(editor_.selection().object);
        if (selected != nullptr && has_place(*selected)) {
            return selected;
        }
        return editor_.subject() == nullptr ? editor_.cloth() : editor_.subject();
    }

    [[nodiscard]] std::optional<Gizmo> gizmo(const View& view) const {
        const Object* object = moved();
        if (object == nullptr || !editor_.shown(object->id).visible) {
            return std::nullopt;
        }
        const Gizmo found = object_gizmo(editor_.scene(), object->id, editor_.time());
        // There is no room for it about the camera that is looked through.
        return (found.centre - view.camera.eye).norm() > 1e-3F ? std::optional(found) : std::nullopt;
    }

    Editor& editor_;
    std::optional<Handle> handle_;
};

void add_reset_actions(Editor& editor, Actions& actions) {
    const auto turned = [&editor] { return &editor.rigged()->as<RiggedPart>()->pose; };
    const auto reset_joint = [&editor] {
        const std::string joint = editor.selection().joint;
        editor.apply({"reset_pose", Value::Record{{"body", editor.rigged()->id}, {"joint", joint}}},
                     QObject::tr("Reset %1").arg(joint_phrase(joint)));
    };
    actions.add(Menu::edit,
                {.id = "reset_joint",
                 .text = QObject::tr("Reset joint"),
                 .icon = "reset",
                 .keys = "Alt+R",
                 .run = reset_joint,
                 .enabled = [=, &editor] { return editor.joint() && turned()->contains(editor.selection().joint); }});
    actions.add(Menu::edit,
                {.id = "reset_pose",
                 .text = QObject::tr("Reset pose"),
                 .icon = "body",
                 .keys = "Alt+Shift+R",
                 .run = [&editor] { editor.apply({"reset_pose", Value::Record{{"body", editor.rigged()->id}}}); },
                 .enabled = [=, &editor] { return editor.rigged() != nullptr && !turned()->empty(); }});
    actions.menu(Menu::edit)->addSeparator();
}

}  // namespace

std::vector<Workspace::ToolEntry> make_posing_tools(const Studio& studio) {
    add_reset_actions(studio.editor, studio.actions);
    std::vector<Workspace::ToolEntry> tools;
    tools.push_back({{.id = "tool_pose", .text = QObject::tr("Pose"), .icon = "pose", .keys = "R", .maya_keys = "E"},
                     std::make_unique<PoseTool>(studio)});
    tools.push_back({{.id = "tool_move", .text = QObject::tr("Move"), .icon = "move", .keys = "G", .maya_keys = "W"},
                     std::make_unique<MoveTool>(studio.editor)});
    return tools;
}

}  // namespace toile::studio
