#include "animate/reach_tool.h"

#include <QCheckBox>
#include <QPainterPath>

#include "animate/key_diamond.h"
#include "body/labels.h"
#include "editor/strings.h"
#include "toile/motion/find_body_plan.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/reach_handles.h"
#include "toile/tools/staging.h"
#include "viewport/marks.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

constexpr QColor goal_colour(0x40, 0xcc, 0xf2);
constexpr QColor pin_colour(0xf0, 0x5a, 0x64);

/// A ring for a joint, a diamond for a goal and a triangle for a pole. A goal fills with its weight.
void paint_handle(QPainter& painter, const View& view, const ReachHandle& handle, bool lit, bool pinned) {
    const auto pixel = view.pixel_of(handle.place);
    if (!pixel) {
        return;
    }
    const QColor ink = lit ? active_colour() : pinned ? pin_colour : handle.goal != 0 ? goal_colour : QColor(Qt::white);
    QColor faint = ink;
    faint.setAlphaF(0.15F + 0.45F * handle.weight);
    if (handle.weight > 0 || handle.shape == ReachHandle::Shape::pole) {
        paint_line(painter, view, {.points = {handle.anchor, handle.place}}, faint, 1);
    }
    QPainterPath path;
    if (handle.shape == ReachHandle::Shape::joint) {
        path.addEllipse(QPointF(), 7, 7);
    } else {
        path.addPolygon(handle.shape == ReachHandle::Shape::goal ? QPolygonF({{0, -9}, {9, 0}, {0, 9}, {-9, 0}})
                                                                 : QPolygonF({{0, -7}, {6.5, 5}, {-6.5, 5}}));
        path.closeSubpath();
    }
    path.translate(to_point(*pixel));
    painter.strokePath(path, QPen(QColor(0, 0, 0, 130), 3.5));
    painter.fillPath(path, handle.shape == ReachHandle::Shape::joint ? QColor(0, 0, 0, 50) : faint);
    painter.strokePath(path, QPen(ink, 1.8));
    if (pinned) {
        paint_dot(painter, to_point(*pixel), 3.5, pin_colour);
    }
}

class ReachTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ReachTool)

public:
    ReachTool(const Studio& studio, std::shared_ptr<ReachSettings> settings)
        : editor_(studio.editor), viewport_(studio.viewport), input_(studio.input), settings_(std::move(settings)) {
        editor_.document_replaced.listen(this, [this] { pins_.clear(); });
        editor_.watch(this, [this] { handles_.reset(); });
        editor_.time_changed.listen(this, [this] { handles_.reset(); });
        settings_->changed.listen(this, [this] { input_.hint_changed.send(); });
    }

    [[nodiscard]] QString hint() const override {
        if (settings_->picking) {
            const std::array what{QString(), tr("Click what to look at"), tr("Click what to point at"),
                                  tr("Click where to touch")};
            return tr("%1  ·  Esc cancels").arg(what.at(static_cast<std::size_t>(*settings_->picking)));
        }
        return editor_.rigged() == nullptr
                   ? tr("Add a body or a character to pose")
                   : tr("Drag a ring, a goal or any joint, and the rest follows. Click a ring to pin it");
    }

    QWidget* make_options() override {
        auto* extent = new Segments(tr("What follows"), {tr("Whole body"), tr("Limb")}, [this](int choice) {
            settings_->extent = choice == 0 ? IkExtent::body : IkExtent::limb;
            settings_->changed.send();
        });
        extent->show_choice(0);
        settings_->changed.listen(extent,
                                  [=, this] { extent->show_choice(settings_->extent == IkExtent::body ? 0 : 1); });
        balance_ = with_tip(new QCheckBox(tr("Balance")), tr("Keeps the weight over the pinned feet"));
        balance_->setChecked(true);
        balance_->setFocusPolicy(Qt::TabFocus);
        return make_row({extent, balance_, nullptr});
    }

    void set_active(bool active) override {
        if (!active) {
            stop_picking();
        }
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        pointed_.reset();
        part_.reset();
        if (!pointer || settings_->picking) {
            return settings_->picking ? Qt::CrossCursor : Qt::ArrowCursor;
        }
        pointed_ = pick_reach_handle(handles(), *pointer);
        if (const auto handle = chosen(); handle && !pointed_) {
            part_ = pick_handle(gizmo_on(*handle), *pointer);
        }
        return pointed_ || part_ ? Qt::PointingHandCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        const auto handle = part_ ? chosen() : pointed_ ? std::exchange(pointed_, std::nullopt) : joint_at(start);
        if (!handle || settings_->picking) {
            return std::nullopt;
        }
        choose(*handle);
        const ReachOptions options{settings_->extent, balance_->isChecked(), pins_of(handle->figure),
                                   editor_.preferences.inches.on() ? 0.0508F : 0.05F};
        const QString name =
            handle->goal != 0 ? to_qt(editor_.scene().at(handle->goal).name) : joint_phrase(handle->joint);
        const QString verb = handle->shape == ReachHandle::Shape::pole      ? tr("Move the pole of %1")
                             : part_ && part_->shape == Handle::Shape::ring ? tr("Turn %1")
                                                                            : tr("Move %1");
        return Drag{reach_gesture(editor_.scene(), editor_.time(), *handle, part_, options, start), verb.arg(name),
                    tr("X, Y or Z holds the drag to an axis  ·  Ctrl snaps")};
    }

    bool click(const Pointer& pointer) override {
        if (settings_->picking) {
            attend(pointer);
            return true;
        }
        hover(pointer);
        if (pointed_ && pointed_->shape == ReachHandle::Shape::joint) {
            std::vector<std::string>& pins = pins_of(pointed_->figure);
            if (std::erase(pins, pointed_->joint) == 0) {
                pins.push_back(pointed_->joint);
            }
            viewport_.repaint_marks();
        }
        const auto handle = pointed_ ? pointed_ : part_ ? std::nullopt : joint_at(pointer);
        if (handle) {
            choose(*handle);
        }
        return handle || part_;
    }

    bool key(int key) override { return key == Qt::Key_Escape && stop_picking(); }
    [[nodiscard]] bool claims(int key) const override { return key == Qt::Key_Escape && settings_->picking; }

    void paint(QPainter& painter, const View& view) override {
        if (editor_.playing()) {
            return;
        }
        const auto selected = chosen();
        if (selected && !settings_->picking) {
            paint_gizmo(painter, view, gizmo_on(*selected), part_);
        }
        for (const ReachHandle& handle : handles()) {
            const bool is_pointed = pointed_ && pointed_->is(handle);
            const bool pinned = handle.shape == ReachHandle::Shape::joint &&
                                std::ranges::count(pins_of(handle.figure), handle.joint) > 0;
            paint_handle(painter, view, handle, is_pointed || (selected && selected->is(handle)), pinned);
            if (const auto pixel = view.pixel_of(handle.place); pixel && is_pointed) {
                const QString name =
                    handle.goal != 0 ? to_qt(editor_.scene().at(handle.goal).name) : joint_label(handle.joint);
                const QString state = handle.shape == ReachHandle::Shape::pole ? tr("pole")
                                      : pinned                                 ? tr("pinned")
                                                                               : "";
                paint_label(painter, view, to_point(*pixel) + QPointF(14, -20), name, state, false);
            }
        }
    }

private:
    static Gizmo gizmo_on(const ReachHandle& handle) { return {.centre = handle.place, .arrows = true}; }

    const std::vector<ReachHandle>& handles() {
        if (!handles_) {
            handles_.emplace();
            const ObjectId figure = editor_.rigged() == nullptr ? 0 : editor_.rigged()->id;
            editor_.attempt([&] {
                handles_ = reach_handles(editor_.scene(), editor_.frame(), editor_.time(), figure,
                                         editor_.selection().object, editor_.selection().joint);
            });
        }
        return *handles_;
    }

    static Selection selection_of(const ReachHandle& handle) {
        return handle.goal != 0 ? Selection{handle.goal} : Selection{handle.figure, handle.joint};
    }

    std::optional<ReachHandle> chosen() {
        for (const ReachHandle& handle : handles()) {
            if (handle.shape != ReachHandle::Shape::pole && selection_of(handle) == editor_.selection()) {
                return handle;
            }
        }
        return std::nullopt;
    }

    void choose(const ReachHandle& handle) { editor_.select(selection_of(handle)); }

    /// The feet, until the user says otherwise. Joints that the figure no longer has are dropped.
    std::vector<std::string>& pins_of(ObjectId figure) {
        const auto skeleton = skeleton_of(editor_.scene().at(figure));
        const auto [entry, is_new] = pins_.try_emplace(figure);
        for (const auto plan = body_plan(skeleton); const PlannedLimb& limb : plan->limbs) {
            if (is_new && limb.stands) {
                entry->second.push_back(skeleton->joints[limb.end].name);
            }
        }
        std::erase_if(entry->second, [&](const std::string& pin) { return !skeleton->find_joint(pin); });
        return entry->second;
    }

    /// The skin of a finger, a toe or the face stands for its hand, foot or head.
    std::optional<ReachHandle> joint_at(const Pointer& pointer) {
        const auto hit = pick_joint(editor_.frame(), pointer);
        if (!hit || editor_.scene().at(hit->object).as<RiggedPart>() == nullptr) {
            return std::nullopt;
        }
        const PosedSkeleton& posed = *skeleton_in(editor_.frame(), hit->object);
        const auto plan = body_plan(posed.skeleton);
        const PlannedLimb* limb = plan->limb_of(*posed.skeleton, hit->joint);
        const int end = limb == nullptr ? plan->head : limb->end;
        const int joint = hit->skin && hangs_from(*posed.skeleton, hit->joint, end) ? end : hit->joint;
        const Vec3 place = posed.world_from_joint[joint].translation();
        return ReachHandle{.figure = hit->object, .joint = posed.skeleton->joints[joint].name, .place = place};
    }

    bool stop_picking() {
        const bool was_picking = std::exchange(settings_->picking, std::nullopt).has_value();
        settings_->changed.send();
        return was_picking;
    }

    /// The figure has turned to what was clicked by the playhead's time.
    void attend(const Pointer& pointer) {
        const GoalMode mode = *settings_->picking;
        stop_picking();
        if (editor_.rigged() == nullptr) {
            return;
        }
        const auto hit = pick_object(editor_.frame(), pointer);
        const Vec3 place = hit ? hit->position : pivot_under(editor_.frame(), pointer);
        constexpr std::array operations{"", "look_at", "point_at", "touch"};
        Call call{operations.at(static_cast<std::size_t>(mode)),
                  Value::Record{{"object", editor_.rigged()->id},
                                {"position", Value::List{place.x(), place.y(), place.z()}},
                                {"extent", settings_->extent == IkExtent::body ? "body" : "limb"}}};
        if (hit) {
            call.parameters["target"] = hit->object;
        }
        const double time = keying_time(editor_);
        if (time > 0) {
            call.parameters["from"] = std::max(time - gesture_fade, 0.0);
            call.parameters["fade_in"] = std::min(time, gesture_fade);
        }
        if (settings_->hold) {
            call.parameters["to"] = time + *settings_->hold;
        }
        if (const auto report = editor_.apply(call)) {
            editor_.select({added_by(*report)});
        }
    }

    Editor& editor_;
    Viewport& viewport_;
    ViewInput& input_;
    std::shared_ptr<ReachSettings> settings_;
    QCheckBox* balance_ = nullptr;
    std::map<ObjectId, std::vector<std::string>> pins_;
    std::optional<std::vector<ReachHandle>> handles_;
    std::optional<ReachHandle> pointed_;
    std::optional<Handle> part_;
};

/// Shows the goals while another tool is in hand, and lets a click select one for that.
class GoalMarks final : public Layer {
public:
    GoalMarks(const Studio& studio, const Tool* tool) : editor_(studio.editor), input_(studio.input), tool_(tool) {
        input_.clicked.listen(this, [this](const Pointer& pointer) {
            if (const auto handle = pick_reach_handle(handles(), pointer)) {
                editor_.select({handle->goal});
            }
        });
    }

    void paint(QPainter& painter, const View& view) override {
        for (const ReachHandle& handle : handles()) {
            if (handle.shape == ReachHandle::Shape::goal) {
                paint_handle(painter, view, handle, handle.goal == editor_.selection().object, false);
            }
        }
    }

private:
    [[nodiscard]] std::vector<ReachHandle> handles() const {
        std::vector<ReachHandle> found;
        if (editor_.animating() && !editor_.playing() && input_.tool() != tool_) {
            editor_.attempt([&] { found = goal_handles(editor_.scene(), editor_.frame(), editor_.time(), 0); });
        }
        return found;
    }

    Editor& editor_;
    ViewInput& input_;
    const Tool* tool_;
};

}  // namespace

void add_reach_tool(const Studio& studio, AnimateParts& parts, const std::shared_ptr<ReachSettings>& settings) {
    auto tool = std::make_unique<ReachTool>(studio, settings);
    tool->setObjectName("tool_ik");
    parts.workspace.layers.push_back(std::make_unique<GoalMarks>(studio, tool.get()));
    parts.workspace.tools.push_back(
        {{.id = "tool_ik", .text = QObject::tr("IK"), .icon = "reach", .keys = "I"}, std::move(tool)});
}

}  // namespace toile::studio
