#pragma once

#include <array>
#include <optional>
#include <vector>

#include "toile/sketch/pen.h"

namespace toile {

/// From how hard a pen is pressed to what a brush gets, both from 0 to 1.
struct PressureCurve {
    /// From left to right, none lower than the one before. The curve is level beyond the first and the last.
    std::array<Vec2, 4> points{Vec2(0, 0), Vec2(1, 1) / 3, Vec2(2, 2) / 3, Vec2(1, 1)};

    /// Smooth through the points, and never falling.
    [[nodiscard]] float operator()(float pressure) const;
    /// Moves a point as near to `to` as its neighbours allow.
    void move(std::size_t index, const Vec2& to);

    bool operator==(const PressureCurve&) const = default;
};

/// Makes a pen of a mouse, whose samples are far apart when it is fast and have no pressure: it rounds the corners
/// between them, and lets the pressure ease off with the speed.
class MouseHand {
public:
    /// What the sample adds to the path, which stays half a step behind it.
    [[nodiscard]] std::vector<sketch::PenSample> move(sketch::PenSample sample);
    /// The rest of the path.
    [[nodiscard]] std::vector<sketch::PenSample> lift() const;

private:
    std::optional<sketch::PenSample> last_;
    sketch::PenSample reached_;
};

}  // namespace toile
