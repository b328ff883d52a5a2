// Sorts Qt's events into the presses, moves and releases that view_input.cpp acts on.

#include <chrono>

#include "viewport/view_input.h"

namespace toile::studio {
namespace {

/// A mouse event that comes later than this after a pen's is the mouse's own.
constexpr int longest_echo_ms = 400;
/// The echo of a whole stroke may wait behind the picture of that stroke.
constexpr int latest_echo_ms = 3000;

double seconds_of(const QInputEvent& event) {
    using Seconds = std::chrono::duration<double>;
    // Samples that have queued up behind a slow picture keep their own times.
    return event.timestamp() != 0 ? static_cast<double>(event.timestamp()) / 1000
                                  : Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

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
            // Qt learns which widget a pen is over, and so which cursor to show, only from a move that is refused.
            const bool hovers = !stroke_ && event->type() == QEvent::TabletMove && sample.buttons() == Qt::NoButton;
            event->setAccepted(!astray && !hovers);
            return true;
        }
        default:
            return watched == &viewport_ && on_other_event(*event);
    }
}

bool ViewInput::on_other_event(QEvent& event) {
    if (stroke_ && stroke_->trace && event.type() == QEvent::Hide) {
        release();
    }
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
            since_pen_.invalidate();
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
    using Type = QInputDevice::DeviceType;
    if (const Type type = mouse.deviceType(); type == Type::Stylus || type == Type::Airbrush || type == Type::Puck) {
        return true;
    }
    if (!stroke_ || !stroke_->by_pen) {
        const bool echoes = !stroke_ && since_pen_.isValid() && since_pen_.elapsed() < latest_echo_ms &&
                            (mouse.globalPosition() - pen_came_down_).manhattanLength() < 3;
        if (mouse.isBeginEvent()) {
            since_pen_.invalidate();
        }
        return echoes;
    }
    const bool soon = since_pen_.isValid() && since_pen_.elapsed() < longest_echo_ms;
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

}  // namespace toile::studio
