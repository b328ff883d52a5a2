#pragma once

#include <limits>
#include <span>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile {

using Side = std::array<Index, 2>;

/// Delaunay's triangles over all the points, anticlockwise, with each of `sides` kept as an edge. Where two sides
/// cross, the crossing is added to `points`. Of points that coincide only the first is used.
[[nodiscard]] std::vector<Triangle> delaunay_triangles(std::vector<Vec2>& points, std::span<const Side> sides);

/// A triangle that knows what lies beyond the edge from each corner to the next.
struct LinkedTriangle {
    static constexpr Index outside = std::numeric_limits<Index>::max();

    Triangle corners;
    std::array<Index, 3> across;
    std::array<bool, 3> on_side;  ///< whether that edge is part of a side that was given
};

/// As `delaunay_triangles`, and as quick whatever the order of the points.
[[nodiscard]] std::vector<LinkedTriangle> linked_delaunay_triangles(std::vector<Vec2>& points,
                                                                    std::span<const Side> sides);

}  // namespace toile
