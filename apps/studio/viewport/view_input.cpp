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
}

void ViewInput::set_tool(Tool* tool) {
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
    const QString camera = editor_.preferences.maya.on() ? tr("Alt + left, middle, right: orbit, pan, zoom")
                                                         : tr("Middle drag orbits, with Shift pans; the wheel zooms");
    return tool_ ? tr("%1  ·  %2").arg(tool_->hint(), camera) : camera;
}

void ViewInput::paint(QPainter& painter, const View& view) {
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
        case QEvent::TabletRelease:
            on_pointer(watched, *static_cast<QSinglePointEvent*>(event), true);
            event->accept();
            return true;
        default:
            break;
    }
    if (watched != &viewport_ || stroke_) {
        return false;
    }
    switch (event->type()) {
        case QEvent::Wheel:
            scroll(*static_cast<QWheelEvent*>(event));
            return true;
        case QEvent::NativeGesture: {
            const auto& pinch = *static_cast<QNativeGestureEvent*>(event);
            if (pinch.gestureType() == Qt::ZoomNativeGesture) {
                zoom(pinch, std::exp(static_cast<float>(pinch.value())));
            }
            return true;
        }
        case QEvent::KeyPress:
            if (const int key = static_cast<QKeyEvent*>(event)->key(); !tool_->key(key) && key == Qt::Key_Escape) {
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
    if (event.type() == QEvent::TabletPress || event.type() == QEvent::TabletMove) {
        pointer.pressure = static_cast<float>(static_cast<const QTabletEvent&>(event).pressure());
    }
    return pointer;
}

void ViewInput::on_pointer(QObject* source, const QSinglePointEvent& event, bool by_pen) {
    // Qt may send mouse events too for a pen's stroke, before or after its own. This is where they are dropped.
    if (!by_pen && (event.deviceType() == QInputDevice::DeviceType::Stylus || (stroke_ && stroke_->by_pen))) {
        return;
    }
    if (!stroke_) {
        if (event.isBeginEvent() || event.type() == QEvent::MouseButtonDblClick) {
            press(source, event, by_pen);
        } else if (source == &viewport_ && event.buttons() == Qt::NoButton) {
            hover(pointer_of(event, viewport_.pane_at(event.position())));
        }
    } else if (by_pen != stroke_->by_pen) {
        stroke_->by_pen = event.isBeginEvent();
    } else if (event.buttons().testFlag(stroke_->button)) {
        move(pointer_of(event, stroke_->pane));
    } else {
        release();
        if (source == &viewport_) {
            hover(pointer_of(event, viewport_.pane_at(event.position())));
        }
    }
}

void ViewInput::press(QObject* source, const QSinglePointEvent& event, bool by_pen) {
    viewport_.setFocus(Qt::MouseFocusReason);
    const bool on_handle = source != &viewport_;
    const int pane = on_handle ? 0 : viewport_.pane_at(event.position());
    const Pointer start = pointer_of(event, pane);
    stroke_ = Stroke{
        .pane = pane,
        .button = event.button(),
        .by_pen = by_pen,
        .start = start,
        .last = start,
        .tool = !on_handle && event.button() == Qt::LeftButton && !event.modifiers().testFlag(Qt::AltModifier)
                    ? tool_.get()
                    : nullptr,
        .navigation = on_handle ? handles_.at(source)
                                : navigation_for(event.button(), event.modifiers(), editor_.preferences.maya.on()),
        .pivot = on_handle ? start.view.camera.target : pivot_under(editor_.frame(), start)};
    keys_.emplace([this](int key) { drag_key(key); });
}

void ViewInput::move(const Pointer& pointer) {
    Stroke& stroke = *stroke_;
    if (!stroke.moved) {
        // A pen's tip slips as it lands.
        if ((pointer.pixel - stroke.start.pixel).norm() < (stroke.by_pen ? 6.0F : 3.0F)) {
            return;
        }
        stroke.moved = true;
        if (stroke.tool != nullptr) {
            editor_.attempt([&] { stroke.drag = tool_->drag(stroke.start); });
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
        View view = pointer.view;
        // Turning away from a square view brings perspective back.
        const bool square = view.camera.forward().cwiseAbs().maxCoeff() > 0.99999F;
        view.camera.orthographic = view.camera.orthographic && !(square && stroke.navigation == Navigation::orbit);
        viewport_.set_camera(stroke.pane, navigated(view, *stroke.navigation, stroke.pivot, step));
    }
}

void ViewInput::follow() {
    stroke_->last.view = stroke_->start.view;
    Proposal proposal = stroke_->drag->gesture->follow(stroke_->last);
    stroke_->amount = editor_.preferences.format(proposal.amount, proposal.quantity);
    tool_->dragged(stroke_->last);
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
        editor_.cancel();
        viewport_.repaint_marks();
        hint_changed.send();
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
    if (stroke.drag && stroke.drag->finish) {
        stroke.drag->finish(*stroke.waiting);
    } else if (stroke.drag) {
        editor_.commit(stroke.drag->step);
    } else if (stroke.tool != nullptr && !stroke.moved) {
        editor_.attempt([&] { click(stroke.start); });
    }
}

void ViewInput::hover(const std::optional<Pointer>& pointer) {
    viewport_.setCursor(tool_->hover(pointer));
    viewport_.repaint_marks();
    hint_changed.send();
}

void ViewInput::click(const Pointer& pointer) {
    if (tool_->click(pointer)) {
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
