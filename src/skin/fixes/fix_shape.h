#pragma once

#include <span>
#include <vector>

#include "toile/skin/deformation.h"
#include "toile/skin/skin_graph.h"

namespace toile {

/// The sum of the faces around each node, each along its normal and as long as twice its area.
[[nodiscard]] std::vector<Vec3> node_areas(const Figure& figure, const SkinGraph& graph,
                                           std::span<const Vec3> positions);

/// Skinning turns normals only roughly where weights change. This says where a fix mends that too.
enum class MendNormals { where_moved, everywhere };

/// For each surface, the shape that moves the graph's nodes by `moves` from where `deformed` puts them.
[[nodiscard]] Morphs fix_shapes(const Figure& figure, const SkinGraph& graph, std::span<const Deformation> deformed,
                                std::span<const Vec3> moves, MendNormals mend);

}  // namespace toile
