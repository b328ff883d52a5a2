#include "viewport/view_input.h"

#include <chrono>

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

/// A mouse event that comes later than this after a pen's is the mouse's own.
constexpr int longest_echo_ms = 400;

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

double seconds_of(const QInputEvent& event) {
    using Seconds = std::chrono::duration<double>;
    // Samples that have queued up behind a slow picture keep their own times.
    return event.timestamp() != 0 ? static_cast<double>(event.timestamp()) / 1000
                                  : Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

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

bool ViewInput::eventFilter(QObject* watched, QEvent* event) {
    switch (event->type()) {
        case QEvent::MouseButtonPress:
        case QEvent::MouseButtonDblClick:
        case QEvent::MouseMove:
        case QEvent::MouseButtonRelease:
            on_pointer(watched, *static_cast<QSinglePointEvent*>(event), false);
            return true;
        case QEvent::TabletPress:
        case QEvent::TabletMove:
        case QEvent::TabletRelease: {
            const auto& sample = *static_cast<QSinglePointEvent*>(event);
            // After a lost release, Qt sends the next press here wherever it is. Refused, it comes again as a click.
            const bool astray =
                !stroke_ && !static_cast<QWidget*>(watched)->rect().contains(sample.position().toPoint());
            if (!astray) {
                on_pointer(watched, sample, true);
            }
            event->setAccepted(!astray);
            return true;
        }
        default:
            return watched == &viewport_ && on_other_event(*event);
    }
}

bool ViewInput::on_other_event(QEvent& event) {
    if (stroke_) {
        if (event.type() != QEvent::Wheel || !stroke_->trace) {
            return false;
        }
        const auto& wheel = static_cast<QWheelEvent&>(event);
        stroke_->trace->scroll(static_cast<float>(wheel.angleDelta().x() + wheel.angleDelta().y()) / 120,
                               wheel.modifiers());
        return true;
    }
    switch (event.type()) {
        case QEvent::Wheel:
            scroll(static_cast<QWheelEvent&>(event));
            return true;
        case QEvent::NativeGesture: {
            const auto& pinch = static_cast<QNativeGestureEvent&>(event);
            if (pinch.gestureType() == Qt::ZoomNativeGesture) {
                zoom(pinch, std::exp(static_cast<float>(pinch.value())));
            }
            return true;
        }
        case QEvent::ShortcutOverride: {
            const auto& key = static_cast<QKeyEvent&>(event);
            const bool claimed = (key.modifiers() & ~Qt::KeypadModifier) == 0 && tool_->claims(key.key());
            event.setAccepted(claimed);
            return claimed;
        }
        case QEvent::KeyPress:
            if (const int key = static_cast<QKeyEvent&>(event).key(); !tool_->key(key) && key == Qt::Key_Escape) {
                editor_.select({});
            }
            hint_changed.send();
            return false;
        case QEvent::Leave:
            hover(std::nullopt);
            return false;
        default:
            return false;
    }
}

Pointer ViewInput::pointer_of(const QSinglePointEvent& event, int pane) const {
    Pointer pointer = viewport_.pointer_at(viewport_.mapFromGlobal(event.globalPosition()), pane);
    pointer.snap = event.modifiers().testFlag(Qt::ControlModifier);
    pointer.shift = event.modifiers().testFlag(Qt::ShiftModifier);
    pointer.seconds = seconds_of(event);
    if (event.type() == QEvent::TabletPress || event.type() == QEvent::TabletMove) {
        const auto& pen = static_cast<const QTabletEvent&>(event);
        // Some pens only touch, and say nothing of how hard.
        if (pen.pressure() > 0 || pen.device()->hasCapability(QInputDevice::Capability::Pressure)) {
            pointer.pressure = std::clamp(static_cast<float>(pen.pressure()), 0.0F, 1.0F);
        }
        pointer.tilt = Vec2(pen.xTilt(), pen.yTilt()) * radians(1);
    }
    return pointer;
}

/// Qt may send mouse events too for a pen's stroke, before or after its own.
bool ViewInput::is_double(const QSinglePointEvent& mouse) {
    if (mouse.deviceType() == QInputDevice::DeviceType::Stylus) {
        return true;
    }
    const bool soon = since_pen_.isValid() && since_pen_.elapsed() < longest_echo_ms;
    if (!stroke_ || !stroke_->by_pen) {
        return !stroke_ && soon && (mouse.globalPosition() - pen_came_down_).manhattanLength() < 3;
    }
    if (!soon && (mouse.isBeginEvent() || mouse.buttons() == Qt::NoButton)) {
        release();  // the pen's own was lost
    }
    return stroke_.has_value();
}

void ViewInput::on_pointer(QObject* source, const QSinglePointEvent& event, bool by_pen) {
    if (!by_pen && is_double(event)) {
        return;
    }
    const bool begins = event.isBeginEvent() || event.type() == QEvent::MouseButtonDblClick;
    if (stroke_ && by_pen && !stroke_->by_pen) {
        if (!begins) {
            return;
        }
        // The mouse's copy came first. A trace starts again, with the pressure.
        stroke_->trace ? stroke_.reset() : void(stroke_->by_pen = true);
    } else if (stroke_ && begins && event.button() == stroke_->button) {
        release();
    } else if (stroke_) {
        event.buttons().testFlag(stroke_->button) ? move(pointer_of(event, stroke_->pane)) : release();
    }
    if (!stroke_) {
        const PenUse use = by_pen && source == &viewport_ ? use_of(event) : PenUse();
        lend_tool(std::holds_alternative<Tool*>(use) ? std::get<Tool*>(use) : nullptr);
        // A button that stands for a tool waits for the tip.
        const bool waits = lent_tool_ && event.button() != Qt::LeftButton && event.points().front().pressure() <= 0;
        if (begins && !waits) {
            press(source, event, by_pen);
        } else if (source == &viewport_ && (lent_tool_ || event.buttons() == Qt::NoButton)) {
            hover(pointer_of(event, viewport_.pane_at(event.position())));
        }
    }
    if (by_pen && (stroke_ || event.isEndEvent())) {
        since_pen_.start();
        pen_came_down_ = begins ? event.globalPosition() : pen_came_down_;
    }
}

PenUse ViewInput::use_of(const QSinglePointEvent& event) const {
    PenPart part = PenPart::eraser;
    if (event.buttons().testFlag(Qt::MiddleButton)) {
        part = PenPart::lower_button;
    } else if (event.buttons().testFlag(Qt::RightButton)) {
        part = PenPart::upper_button;
    } else if (event.pointerType() != QPointingDevice::PointerType::Eraser) {
        return {};
    }
    for (Layer* layer : viewport_.layers()) {
        if (const PenUse use = layer->pen_use(part); !std::holds_alternative<std::monostate>(use)) {
            return use;
        }
    }
    return {};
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
