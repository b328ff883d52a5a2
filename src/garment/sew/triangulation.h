#pragma once

#include <span>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile::sewing {

using Side = std::array<Index, 2>;

/// Delaunay's triangles over all the points, anticlockwise, with each of `sides` kept as an edge. Where two sides
/// cross, the crossing is added to `points`. Of points that coincide only the first is used.
[[nodiscard]] std::vector<Triangle> delaunay_triangles(std::vector<Vec2>& points, std::span<const Side> sides);

}  // namespace toile::sewing
