#include <QMouseEvent>
#include <QTimer>

#include "animate/time_view.h"
#include "toile/motion/channel.h"

namespace toile::studio {

void TimeView::zoom_time(double factor, double x) {
    const double about = time_at(x);
    const double span = axis_.to() - axis_.from();
    factor = span / std::clamp(span / factor, 0.02, latest_key);
    axis_.show(about + (axis_.from() - about) / factor, about + (axis_.to() - about) / factor);
}

void TimeView::begin_drag(Drag drag) {
    end_drag(false);
    drag_ = std::move(drag);
    moved_ = held_ == Qt::NoButton;
    pressed_at_ = pointer_;
    if (held_ == Qt::NoButton) {
        grabMouse();
    }
    captured_.emplace([this](int key) {
        if (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter) {
            end_drag(key != Qt::Key_Escape);
        } else if (drag_->key) {
            drag_->key(key);
        }
    });
}

void TimeView::end_drag(bool kept) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (!drag) {
        return;
    }
    captured_.reset();
    releaseMouse();
    if (!kept) {
        editor().cancel();
    } else if (!moved_ && drag->click) {
        drag->click();
    }
    if (drag->end) {
        drag->end(kept);
    }
    if (kept) {
        editor().commit(drag->step);
    }
    update();
}

void TimeView::begin_scrub(double x) {
    const auto go = [this](const QPointF& at, Qt::KeyboardModifiers /*keys*/) {
        const double time = time_at(std::clamp<double>(at.x(), area().left(), area().right()));
        editor().set_time(std::clamp(snapped(time), 0.0, latest_key));
    };
    editor().pause_wanted.send();
    begin_drag({.move = go, .end = [this, before = now()](bool kept) { editor().set_time(kept ? now() : before); }});
    go({x, 0}, {});
}

void TimeView::begin_navigation(bool zooms) {
    begin_drag({.move = [this, zooms, last = pointer_](const QPointF& at, Qt::KeyboardModifiers /*keys*/) mutable {
        const QPointF by = at - std::exchange(last, at);
        if (zooms) {
            zoom_time(std::exp(by.x() / 150), pressed_at_.x());
            zoom_height(std::exp(-by.y() / 150), pressed_at_.y());
        } else if (pressed_at_.x() < gutter_width) {
            TimeView::pan_down(by.y());
        } else {
            const double seconds = time_at(by.x()) - time_at(0);
            axis_.show(axis_.from() - seconds, axis_.to() - seconds);
            pan_down(by.y());
        }
    }});
}

void TimeView::mousePressEvent(QMouseEvent* event) {
    const Qt::MouseButton button = event->button();
    if (dragging()) {
        if (held_ == Qt::NoButton || button == Qt::RightButton) {
            end_drag(button == Qt::LeftButton);
        }
        return;
    }
    pointer_ = event->position();
    held_ = button;
    const bool alt = event->modifiers().testFlag(Qt::AltModifier);
    if (button == Qt::MiddleButton || alt) {
        begin_navigation(button == Qt::RightButton || event->modifiers().testFlag(Qt::ControlModifier));
    } else if (button == Qt::RightButton) {
        held_ = Qt::NoButton;
        before_menu(pointer_);
        open_menu(event->globalPosition().toPoint());
    } else if (button == Qt::LeftButton && !press(*event) && pointer_.y() < area().top() &&
               pointer_.x() >= gutter_width) {
        const auto marker = marker_at(pointer_);
        begin_scrub(marker ? x_of(editor().scene().settings.markers[*marker].time) : pointer_.x());
    }
    held_ = dragging() ? held_ : Qt::NoButton;
}

void TimeView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (!dragging()) {
        hover(pointer_);
        return;
    }
    moved_ = moved_ || (pointer_ - pressed_at_).manhattanLength() >= 4;
    if (moved_ && drag_->move) {
        drag_->move(pointer_, event->modifiers());
    }
}

void TimeView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == held_) {
        held_ = Qt::NoButton;
        end_drag(true);
    }
}

void TimeView::wheelEvent(QWheelEvent* event) {
    const bool trackpad = event->phase() != Qt::NoScrollPhase;
    const QPointF by = event->pixelDelta().isNull() ? QPointF(event->angleDelta()) * (3.0 * row_height / 120)
                                                    : QPointF(event->pixelDelta());
    const bool control = event->modifiers().testFlag(Qt::ControlModifier);
    const bool shift = event->modifiers().testFlag(Qt::ShiftModifier);
    const QPointF at = event->position();
    const double factor = std::exp(by.y() / 300);
    const auto pan = [this](double pixels) {
        const double seconds = time_at(pixels) - time_at(0);
        if (seconds != 0) {
            axis_.show(axis_.from() - seconds, axis_.to() - seconds);
        }
    };
    if (dragging()) {
        return;
    }
    if (at.x() < gutter_width || at.x() > area().right()) {
        TimeView::pan_down(by.y());
    } else if (control && shift) {
        zoom_height(factor, at.y());
    } else if (shift || (trackpad && !control)) {
        pan(by.x());
        pan_down(by.y());
    } else if (by.y() == 0 || (control && !trackpad)) {
        pan(by.x() + by.y());
    } else {
        zoom_time(factor, at.x());
    }
}

QString TimeView::keys_of(const Command& command) const {
    return editor().preferences.maya.on() && command.maya_keys != nullptr ? command.maya_keys : command.keys;
}

const TimeView::Command* TimeView::command_for(const QKeyEvent& event) const {
    const QKeySequence pressed(QKeyCombination(event.modifiers() & ~Qt::KeypadModifier, Qt::Key(event.key())));
    const auto found = std::ranges::find_if(commands_, [&](const Command& command) {
        return *command.keys != 0 && QKeySequence::listFromString(keys_of(command)).contains(pressed);
    });
    return found == commands_.end() ? nullptr : &*found;
}

void TimeView::open_menu(const QPoint& on_screen, const QString& name) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    std::map<QString, QMenu*> menus{{name, menu}};
    for (const Command& command : commands_) {
        const QString within = command.text.section('/', 0, -2);
        if (name.isEmpty() && !menus.contains(within)) {
            menus[within] = menu->addMenu(within);
        }
        if (!menus.contains(within)) {
            continue;
        }
        QMenu* to = menus.at(within);
        const QString keys = QKeySequence(keys_of(command).section("; ", 0, 0)).toString(QKeySequence::NativeText);
        const QString text = command.text.section('/', -1) + (keys.isEmpty() ? keys : '\t' + keys);
        QAction* action = command.text.isEmpty() ? to->addSeparator()
                          : command.run          ? to->addAction(text)
                                                 : (menus[command.text] = to->addMenu(text))->menuAction();
        action->setEnabled(!command.enabled || command.enabled());
        if (command.run) {
            // Once the menu has let go of the pointer, which a drag may want.
            connect(action, &QAction::triggered, this, [this, run = command.run] {
                QTimer::singleShot(0, this, [this, run] {
                    pointer_ = mapFromGlobal(QCursor::pos());
                    run();
                });
            });
        }
    }
    menu->popup(on_screen);
}

bool TimeView::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::ShortcutOverride || type == QEvent::KeyPress) {
        if (const Command* command = command_for(*static_cast<QKeyEvent*>(event))) {
            if (type == QEvent::KeyPress && (!command->enabled || command->enabled())) {
                command->run ? command->run() : open_menu(mapToGlobal(pointer_.toPoint()), command->text);
            }
            event->accept();
            return true;
        }
    } else if (type == QEvent::Enter || type == QEvent::Leave) {
        studio_.input.lend_hint(type == QEvent::Enter ? hint_ : QString());
    } else if (type == QEvent::Resize) {
        fit_scroll_bar();
    } else if (type == QEvent::Show) {
        painted_time_ = now();
        show_scene();
        show_bar();
    } else if (type == QEvent::Hide || type == QEvent::WindowDeactivate) {
        end_drag(false);
        if (bar_ && type == QEvent::Hide) {
            bar_->hide();
        }
    }
    return QWidget::event(event);
}

}  // namespace toile::studio
