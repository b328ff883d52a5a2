#pragma once

#include "strip/plane.h"
#include "toile/mesh/triangulation.h"

namespace toile::sketch {

/// A closed outline: its last point is joined to its first.
using Loop = std::vector<Vec2>;
using Loops = std::vector<Loop>;

/// Where a region lies, as the plane z = 0 of a rigid frame. It is the canvas's own unless the region was turned or
/// moved out of it.
[[nodiscard]] Affine frame_of_region(std::span<const Point> outline);

[[nodiscard]] Loops loops_of_region(std::span<const Point> outline, const Affine& canvas_from_region);

/// The points of a region, each otherwise `like` the one given.
[[nodiscard]] std::vector<Point> outline_of_region(const Loops& loops, const Point& like = {},
                                                   const Affine& canvas_from_region = Affine::Identity());

/// Loops as one list of points, and the sides between them.
struct Rim {
    std::vector<Vec2> points;
    std::vector<Side> sides;
};

[[nodiscard]] Rim unchained(const Loops& loops);

/// Directed sides, as many into each point as out of it, joined end to end.
[[nodiscard]] Loops chained(std::span<const Vec2> points, std::vector<Side> sides);

[[nodiscard]] Rectangle bounds_of(const Loops& loops);
[[nodiscard]] std::size_t corner_count(const Loops& loops);
/// Positive if it runs anticlockwise.
[[nodiscard]] double signed_area(std::span<const Vec2> loop);

/// How far a loop may change to lose a point.
struct Slack {
    std::span<const float> distances;                ///< for each corner, loop after loop
    float area = std::numeric_limits<float>::max();  ///< between one new side and the points that it replaces
    float speck = 0;                                 ///< a hole of no greater area goes
};

/// With fewer points.
[[nodiscard]] Loops simplified(const Loops& loops, const Slack& slack);

}  // namespace toile::sketch
