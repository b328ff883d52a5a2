#pragma once

#include <optional>
#include <span>

#include "toile/garment/geometry.h"

namespace toile {

/// A line of a draft, in metres, as it was drawn.
struct DraftLine {
    DraftLine(PatternEdge drawn, const Vec2& last) : edge(std::move(drawn)), end(last), path(edge, end) {}

    PatternEdge edge;
    Vec2 end;
    EdgePath path;
};

/// A smooth line through the points, with a direction at either end if one is given. Between two points it is straight
/// or one Bézier. Through more, it bulges past none of them in x or y, so a waist is narrowest at its own point.
[[nodiscard]] DraftLine smooth_line(std::vector<Vec2> points, std::optional<float> leaves,
                                    std::optional<float> arrives);

/// The stretch of `guide` between its points nearest to `from` and `to`.
[[nodiscard]] DraftLine part_of(const DraftLine& guide, const Vec2& from, const Vec2& to);

/// Where the line first has this coordinate (0 for x, 1 for y), or else the end that comes nearer, moved to it.
[[nodiscard]] Vec2 point_at(const DraftLine& line, int axis, float coordinate);

}  // namespace toile
