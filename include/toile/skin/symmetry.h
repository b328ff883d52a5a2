#pragma once

#include <memory>
#include <vector>

#include "toile/rig/sides.h"
#include "toile/skin/skin_graph.h"

namespace toile {

/// How a figure mirrors itself in its bind pose. It need not do so exactly.
struct Symmetry {
    Plane plane;               ///< its normal points to the figure's left
    float tolerance = 0;       ///< a joint this near to the plane is on neither side
    std::vector<int> joints;   ///< each joint's twin, by name or else by place; itself if it has none
    std::vector<Index> nodes;  ///< for each node of the `skin_graph`, the one nearest to its mirror image

    /// Positive on the left.
    [[nodiscard]] float side_of(const Vec3& point) const { return plane.normal.dot(point - plane.point); }
    [[nodiscard]] Vec3 mirrored(const Vec3& point) const { return point - 2 * side_of(point) * plane.normal; }
};

/// The plane is the one between the joints that are named left and right, or else the one that the mesh fits best.
/// The last result is kept, as `skin_graph`'s is.
[[nodiscard]] std::shared_ptr<const Symmetry> symmetry_of(const Figure& figure);

}  // namespace toile
