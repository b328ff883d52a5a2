#pragma once

#include "toile/tools/taping.h"
#include "window/workspace.h"

namespace toile::studio {

/// Draws the current body's tapes with their values, and names the user's own.
class Tapes final : public Layer {
public:
    enum class Showing { main, all, none };

    explicit Tapes(const Studio& studio);

    /// `main` is the main few and those that are set.
    void show(Showing showing);

    /// The tape of the field that has the user's attention, and the one under the pointer, which wins. Either is drawn
    /// whatever else is. An empty name is none.
    void light_field(const std::string& name) { change(of_field_, name); }
    void light_pointed(const std::string& name) { change(pointed_, name); }

    /// The tape, or the label of one, that is under the pointer.
    [[nodiscard]] std::optional<TapeGrip> grip_at(const Pointer& pointer);

    /// Sent when the user clicks a tape.
    Signal<std::string> clicked;

    void add_lines(std::vector<Polyline>& lines) override;
    void paint(QPainter& painter, const View& view) override;

private:
    [[nodiscard]] const std::string& lit() const { return pointed_.empty() ? of_field_ : pointed_; }
    [[nodiscard]] std::vector<ShownTape> shown();
    void change(std::string& light, const std::string& name);

    Editor& editor_;
    Viewport& viewport_;
    Showing showing_ = Showing::none;
    QTimer playing_;  ///< runs while the time changes, when labels would only jitter
    std::string of_field_;
    std::string pointed_;
    std::map<std::string, QRectF> plates_;  ///< where each tape's label was last drawn
};

}  // namespace toile::studio
