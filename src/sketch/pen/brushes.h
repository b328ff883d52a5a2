#pragma once

#include "toile/sketch/pen.h"

namespace toile::sketch {

/// The width and opacity that a brush gives at a pressure from 0 to 1, and a lean in radians.
[[nodiscard]] Point mark_of(const Brush& brush, float pressure, float lean = 0);

enum class Ends { first, both };

/// A line whose ends come to a point over the brush's taper, or over half of a shorter run. A dot or a dab is left as
/// it is. It gains points where it has too few for that shape, unless it would then have too many.
[[nodiscard]] std::vector<Point> tapered(std::span<const Point> line, const Brush& brush, Ends ends,
                                         const Facets* facets);

}  // namespace toile::sketch
