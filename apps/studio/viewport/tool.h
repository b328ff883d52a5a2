#pragma once

#include <QObject>
#include <QPainter>
#include <memory>
#include <variant>

#include "toile/tools/gesture.h"
#include "toile/tools/navigation.h"
#include "toile/view/renderer.h"

namespace toile::studio {

class SettingBar;
class Tool;

/// What a pen is pressed with, other than its tip alone.
enum class PenPart { eraser, lower_button, upper_button };

/// What that stands for: nothing special, a tool for as long as it is down, or a move of the camera.
using PenUse = std::variant<std::monostate, Tool*, Navigation>;

/// What a workspace shows in the viewport beside the scene.
class Layer : public QObject {
public:
    /// The first say in what is drawn, on a copy of the editor's frame. When it would differ, call Viewport::redraw.
    virtual void change(Frame& /*frame*/) {}
    /// Lines among the surfaces, asked for after `restyle`. When they change, call Viewport::redraw.
    virtual void add_lines(std::vector<Polyline>& /*lines*/) {}
    /// The same holds for which surfaces are drawn, and how.
    virtual void restyle(std::vector<Drawable>& /*drawables*/) {}
    virtual void adjust(ViewSettings& /*settings*/) {}
    /// Flat marks over the picture. They cost no new picture: when they change, call Viewport::repaint_marks.
    virtual void paint(QPainter& /*painter*/, const View& /*view*/) {}

    [[nodiscard]] virtual PenUse pen_use(PenPart /*part*/) { return {}; }
};

/// A drag that a tool follows by itself, from the press on. It gets every sample, and no shortcut fires meanwhile.
/// Escape destroys it unfinished.
class Trace {
public:
    Trace() = default;
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    virtual ~Trace() = default;

    /// The first sample is the press.
    virtual void follow(const Pointer& pointer) = 0;
    virtual void finish() = 0;

    /// What the keys do meanwhile, beside Escape.
    [[nodiscard]] virtual QString hint() const = 0;
    virtual void key(int /*key*/) {}
    /// In notches, away from the user.
    virtual void scroll(float /*notches*/, Qt::KeyboardModifiers /*keys*/) {}
};

struct Drag {
    std::unique_ptr<Gesture> gesture;
    QString step;          ///< the name of the undo step
    QString hint;          ///< what the keys do meanwhile, beside Escape
    bool labelled = true;  ///< whether the step and its amount are shown beside the pointer
    /// For an edit that is too slow to preview: takes the gesture's last call, and makes the step itself.
    std::function<void(const Call&)> finish;
};

/// What the left button and the pen's tip do. A drag that a tool does not take moves the camera, and a click that it
/// does not take selects.
class Tool : public Layer {
public:
    [[nodiscard]] virtual QString hint() const = 0;

    /// Controls for the bar above the viewport, which takes them over; null if there are none.
    [[nodiscard]] virtual QWidget* make_options() { return nullptr; }

    /// What the keys for a brush's size and strength change; null where the tool has none.
    [[nodiscard]] virtual SettingBar* size_bar() const { return nullptr; }
    [[nodiscard]] virtual SettingBar* strength_bar() const { return nullptr; }

    virtual void set_active(bool /*active*/) {}

    /// With no pointer, it has left the viewport.
    virtual Qt::CursorShape hover(const std::optional<Pointer>& pointer) = 0;

    /// Asked first, at the press itself. With null, the press goes on to be a drag or a click.
    virtual std::unique_ptr<Trace> press(const Pointer& /*pointer*/, bool /*by_pen*/) { return nullptr; }
    /// The pointer has been pressed at `start`, and has now moved.
    virtual std::optional<Drag> drag(const Pointer& /*start*/) { return std::nullopt; }
    /// Each sample of a drag that the tool has taken.
    virtual void dragged(const Pointer& /*pointer*/) {}
    /// Both return whether the tool took it.
    virtual bool click(const Pointer& /*pointer*/) { return false; }
    virtual bool key(int /*key*/) { return false; }
    /// Whether a key with no modifier goes to `key` now, although it is an action's shortcut.
    [[nodiscard]] virtual bool claims(int /*key*/) const { return false; }
};

}  // namespace toile::studio
