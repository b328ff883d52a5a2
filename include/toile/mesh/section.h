#pragma once

#include <span>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile {

struct Edge {
    static constexpr bool packed = true;

    Index a;
    Index b;

    auto operator<=>(const Edge&) const = default;
};

/// Where a plane cuts an edge.
struct SectionPoint {
    static constexpr bool packed = true;

    Vec3 position;
    Index vertex;  ///< the nearer end of the edge
};

using Section = std::vector<SectionPoint>;

/// Each edge of the mesh's triangles, once.
[[nodiscard]] std::vector<Edge> triangle_edges(const Topology& topology);

/// Where `plane` cuts these edges, in no order.
[[nodiscard]] Section cut_edges(std::span<const Edge> edges, std::span<const Vec3> positions, const Plane& plane);

/// Of the curves in which `plane` cuts the mesh, the one that comes nearest to `near`, in order along it.
/// Empty where the plane misses the mesh.
[[nodiscard]] Section nearest_contour(const Topology& topology, std::span<const Vec3> positions, const Plane& plane,
                                      const Vec3& near);

/// The corners of the convex hull of points in one plane, anticlockwise about its `normal`.
[[nodiscard]] Section convex_hull(const Section& points, const Vec3& normal);

[[nodiscard]] double path_length(const Section& path, bool closed);

}  // namespace toile
