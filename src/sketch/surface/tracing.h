#pragma once

#include "toile/sketch/projection.h"

namespace toile::sketch {

/// The width, opacity and time at a share of the way from one point to another, at `spot`.
[[nodiscard]] Point point_between(const Point& from, const Point& to, float share, const Spot& spot);

/// `extend_line` for a view, with a path that strays by at most `stray` pixels from the straight line in the picture.
/// With no `stray`, it only keeps a pen's line from making a detour.
void trace_line(std::vector<Point>& line, const Point& next, const Support& support, const View& view,
                std::optional<float> stray);

}  // namespace toile::sketch
