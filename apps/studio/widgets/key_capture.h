#pragma once

#include <QCoreApplication>
#include <QKeyEvent>
#include <functional>

namespace toile::studio {

/// While it lives, every key goes to one function and no shortcut fires: a drag must not be undone or saved half way.
/// The function may destroy it.
class KeyCapture final : public QObject {
public:
    explicit KeyCapture(std::function<void(int key)> on_key) : on_key_(std::move(on_key)) {
        QCoreApplication::instance()->installEventFilter(this);
    }

    bool eventFilter(QObject* /*receiver*/, QEvent* event) override {
        if (event->type() == QEvent::ShortcutOverride) {
            event->accept();
            return true;
        }
        if (event->type() == QEvent::KeyPress) {
            const auto on_key = on_key_;
            on_key(static_cast<QKeyEvent*>(event)->key());
            return true;
        }
        return false;
    }

private:
    std::function<void(int key)> on_key_;
};

}  // namespace toile::studio
