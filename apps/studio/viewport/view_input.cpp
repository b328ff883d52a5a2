#include "viewport/view_input.h"

#include "toile/tools/pick.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

Navigation by_modifiers(Qt::KeyboardModifiers keys) {
    if (keys.testFlag(Qt::ShiftModifier)) {
        return Navigation::pan;
    }
    return keys.testFlag(Qt::ControlModifier) ? Navigation::zoom : Navigation::orbit;
}

Navigation navigation_for(Qt::MouseButton button, Qt::KeyboardModifiers keys, bool maya) {
    if (button == Qt::RightButton) {
        return maya && keys.testFlag(Qt::AltModifier) ? Navigation::zoom : Navigation::pan;
    }
    return maya && button == Qt::MiddleButton ? Navigation::pan : by_modifiers(keys);
}

/// Calls a function when the pen leaves the tablet or the window loses the user.
class DepartureWatch final : public QObject {
public:
    explicit DepartureWatch(std::function<void()> depart) : depart_(std::move(depart)) {
        QCoreApplication::instance()->installEventFilter(this);
    }

    bool eventFilter(QObject* /*receiver*/, QEvent* event) override {
        if (event->type() == QEvent::TabletLeaveProximity || event->type() == QEvent::WindowDeactivate) {
            depart_();
        }
        return false;
    }

private:
    std::function<void()> depart_;
};

}  // namespace

ViewInput::ViewInput(Editor& editor, Viewport& viewport) : editor_(editor), viewport_(viewport) {
    viewport.setMouseTracking(true);
    viewport.setTabletTracking(true);
    viewport.setFocusPolicy(Qt::StrongFocus);
    viewport.setContextMenuPolicy(Qt::PreventContextMenu);
    viewport.installEventFilter(this);
    previewing_.setSingleShot(true);
    connect(&previewing_, &QTimer::timeout, this, [this] { preview(); });
    editor.preferences.maya.changed.listen(this, [this] { hint_changed.send(); });
    editor.watch(this, [this] { hint_changed.send(); });
    watch_ = std::make_unique<DepartureWatch>([this] {
        if (stroke_ && stroke_->trace) {
            release();
        }
    });
}

void ViewInput::set_tool(Tool* tool) {
    if (stroke_ && stroke_->trace) {
        release();
    }
    if (tool_) {
        hover(std::nullopt);
        tool_->set_active(false);
    }
    tool_ = tool;
    tool_->set_active(true);
    tool_changed.send();
    hint_changed.send();
}

void ViewInput::add_handle(QWidget* handle, Navigation how) {
    handles_[handle] = how;
    handle->setAttribute(Qt::WA_NoMousePropagation);
    handle->installEventFilter(this);
}

void ViewInput::lend_hint(const QString& hint) {
    if (std::exchange(lent_hint_, hint) != hint) {
        hint_changed.send();
    }
}

QString ViewInput::hint() const {
    if (!lent_hint_.isEmpty()) {
        return lent_hint_;
    }
    if (stroke_ && stroke_->drag) {
        return tr("%1  ·  Esc cancels").arg(stroke_->drag->hint);
    }
    if (stroke_ && stroke_->trace && !stroke_->trace->hint().isEmpty()) {
        return tr("%1  ·  Esc cancels").arg(stroke_->trace->hint());
    }
    const QString camera = editor_.preferences.maya.on() ? tr("Alt + left, middle, right: orbit, pan, zoom")
                                                         : tr("Middle drag orbits, with Shift pans; the wheel zooms");
    return tool_ ? tr("%1  ·  %2").arg(acting_tool()->hint(), camera) : camera;
}

void ViewInput::paint(QPainter& painter, const View& view) {
    if (lent_tool_) {
        lent_tool_->paint(painter, view);
    }
    if (stroke_ && stroke_->drag && stroke_->drag->labelled && view.camera.eye == stroke_->start.view.camera.eye) {
        const auto axis = stroke_->drag->gesture->axis();
        const QString name = stroke_->drag->step + (axis ? QStringLiteral(" (%1)").arg(QChar('X' + *axis)) : "");
        paint_label(painter, view, to_point(stroke_->last.pixel) + QPointF(16, -26), name, stroke_->amount, true);
    }
}

void ViewInput::lend_tool(Tool* tool) {
    tool = tool == tool_ ? nullptr : tool;
    if (tool != lent_tool_) {
        acting_tool()->hover(std::nullopt);
        lent_tool_ = tool;
    }
}

void ViewInput::press(QObject* source, const QSinglePointEvent& event, bool by_pen) {
    viewport_.setFocus(Qt::MouseFocusReason);
    const bool on_handle = source != &viewport_;
    const int pane = on_handle ? 0 : viewport_.pane_at(event.position());
    const Pointer start = pointer_of(event, pane);
    stroke_ = Stroke{.pane = pane,
                     .button = event.button(),
                     .by_pen = by_pen,
                     .start = start,
                     .last = start,
                     .navigation = navigation_for(event.button(), event.modifiers(), editor_.preferences.maya.on()),
                     .on_handle = on_handle};
    const PenUse use = on_handle ? PenUse(handles_.at(source)) : by_pen ? use_of(event) : PenUse();
    if (const auto* how = std::get_if<Navigation>(&use)) {
        stroke_->navigation = *how;
    } else if (std::holds_alternative<Tool*>(use) ||
               (event.button() == Qt::LeftButton && !event.modifiers().testFlag(Qt::AltModifier))) {
        stroke_->tool = acting_tool();
        editor_.attempt([&] {
            stroke_->trace = stroke_->tool->press(start, by_pen);
            if (stroke_->trace) {
                stroke_->moved = true;
                stroke_->navigation.reset();
                stroke_->trace->follow(start);
                hint_changed.send();
            }
        });
    }
    keys_.emplace([this](int key) { drag_key(key); });
}

void ViewInput::move(const Pointer& pointer) {
    Stroke& stroke = *stroke_;
    if (stroke.trace) {
        editor_.attempt([&] { stroke.trace->follow(pointer); });
        return;
    }
    if (!stroke.moved) {
        // A pen's tip slips as it lands.
        if ((pointer.pixel - stroke.start.pixel).norm() < (stroke.by_pen ? 6.0F : 3.0F)) {
            return;
        }
        stroke.moved = true;
        if (stroke.tool != nullptr) {
            editor_.attempt([&] { stroke.drag = stroke.tool->drag(stroke.start); });
        }
        if (stroke.drag) {
            stroke.navigation.reset();
            hint_changed.send();
        }
    }
    const Vec2 step = pointer.pixel - std::exchange(stroke.last, pointer).pixel;
    if (stroke.drag) {
        follow();
    } else if (stroke.navigation) {
        navigate(step);
    }
}

void ViewInput::navigate(const Vec2& step) {
    Stroke& stroke = *stroke_;
    View view = stroke.last.view;
    if (!stroke.pivot && !stroke.on_handle) {
        stroke.pivot = pivot_under(editor_.frame(), stroke.start);
    } else if (!stroke.pivot) {
        // In a drawn world the target may have been left anywhere in the air.
        const Pointer middle{view, Vec2(view.size.width, view.size.height) / 2};
        stroke.pivot = editor_.frame().canvases.empty() ? view.camera.target : pivot_under(editor_.frame(), middle);
    }
    // Turning away from a square view brings perspective back.
    const bool square = view.camera.forward().cwiseAbs().maxCoeff() > 0.99999F;
    view.camera.orthographic = view.camera.orthographic && !(square && stroke.navigation == Navigation::orbit);
    viewport_.set_camera(stroke.pane, navigated(view, *stroke.navigation, *stroke.pivot, step));
}

void ViewInput::follow() {
    stroke_->last.view = stroke_->start.view;
    Proposal proposal = stroke_->drag->gesture->follow(stroke_->last);
    stroke_->amount = editor_.preferences.format(proposal.amount, proposal.quantity);
    stroke_->tool->dragged(stroke_->last);
    // The gesture sees every sample, but those that have queued up share one preview.
    stroke_->waiting = std::move(proposal.call);
    stroke_->drag->finish ? viewport_.repaint_marks() : previewing_.start();
}

void ViewInput::preview() {
    if (stroke_ && stroke_->drag && !stroke_->drag->finish && stroke_->waiting) {
        editor_.preview(*std::exchange(stroke_->waiting, std::nullopt));
    }
}

void ViewInput::drag_key(int key) {
    if (key == Qt::Key_Escape) {
        if (stroke_->navigation && stroke_->moved) {
            viewport_.set_camera(stroke_->pane, stroke_->start.view.camera);
        }
        stroke_->moved = true;
        stroke_->navigation.reset();
        stroke_->drag.reset();
        stroke_->trace.reset();
        editor_.cancel();
        viewport_.repaint_marks();
        hint_changed.send();
    } else if (stroke_->trace) {
        stroke_->trace->key(key);
    } else if (stroke_->drag && key >= Qt::Key_X && key <= Qt::Key_Z) {
        stroke_->drag->gesture->toggle_axis(key - Qt::Key_X);
        follow();
    }
}

void ViewInput::release() {
    preview();
    keys_.reset();
    const Stroke stroke = std::move(*stroke_);
    stroke_.reset();
    if (stroke.trace) {
        editor_.attempt([&] { stroke.trace->finish(); });
        hint_changed.send();
    } else if (stroke.drag && stroke.drag->finish) {
        stroke.drag->finish(*stroke.waiting);
    } else if (stroke.drag) {
        editor_.commit(stroke.drag->step);
    } else if (stroke.tool != nullptr && !stroke.moved) {
        editor_.attempt([&] { click(stroke.start); });
    }
}

void ViewInput::hover(const std::optional<Pointer>& pointer) {
    if (!pointer) {
        lend_tool(nullptr);
    }
    viewport_.setCursor(acting_tool()->hover(pointer));
    viewport_.repaint_marks();
    hint_changed.send();
}

void ViewInput::click(const Pointer& pointer) {
    if (acting_tool()->click(pointer)) {
        return;
    }
    const auto surface = pick_surface(editor_.frame(), pointer.ray());
    ObjectId object = surface ? surface->object : 0;
    for (const Polyline& line : editor_.frame().lines) {
        object = pick_line(line, pointer, surface) ? line.object : object;
    }
    editor_.select({object});
    clicked.send(pointer);
}

void ViewInput::scroll(const QWheelEvent& event) {
    const bool trackpad =
        event.deviceType() == QInputDevice::DeviceType::TouchPad || event.phase() != Qt::NoScrollPhase;
    if (!trackpad || event.modifiers().testFlag(Qt::ControlModifier)) {
        zoom(event, std::pow(1.2F, static_cast<float>(event.angleDelta().y()) / 120));
        return;
    }
    const int pane = viewport_.pane_at(event.position());
    const Pointer pointer = pointer_of(event, pane);
    // One swipe keeps one pivot, whatever passes under the pointer.
    if (event.phase() == Qt::ScrollBegin || event.timestamp() - last_scroll_ > 300) {
        scroll_pivot_ = pivot_under(editor_.frame(), pointer);
    }
    last_scroll_ = event.timestamp();
    const QPointF step = event.pixelDelta().isNull() ? QPointF(event.angleDelta()) / 4 : QPointF(event.pixelDelta());
    viewport_.set_camera(
        pane, navigated(pointer.view, by_modifiers(event.modifiers()), scroll_pivot_, Vec2(step.x(), step.y())));
}

void ViewInput::zoom(const QSinglePointEvent& event, float factor) {
    const int pane = viewport_.pane_at(event.position());
    const Pointer pointer = pointer_of(event, pane);
    viewport_.set_camera(pane, zoomed(pointer.view.camera, pivot_under(editor_.frame(), pointer), factor));
}

}  // namespace toile::studio
