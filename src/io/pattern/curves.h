#pragma once

#include <vector>

#include "toile/core/math.h"

namespace toile {

/// The handles of the cubic Bézier that is the same curve as a quadratic one.
[[nodiscard]] std::vector<Vec2> handles_of_quadratic(const Vec2& start, const Vec2& control, const Vec2& end);

/// The middle of a circular arc as SVG gives one. A radius that is too small gives half a circle.
[[nodiscard]] Vec2 middle_of_arc(const Vec2& start, const Vec2& end, double radius, bool large, bool anticlockwise);

}  // namespace toile
