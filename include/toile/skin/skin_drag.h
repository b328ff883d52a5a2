#pragma once

#include <span>
#include <vector>

#include "toile/skin/deformation.h"
#include "toile/skin/skin_graph.h"
#include "toile/skin/weight_edits.h"

// Direct manipulation of skin (Mohr, Tokheim and Gleicher 2003). Points are in the figure's frame.

namespace toile {

/// Where a change of weights can take one vertex at one pose.
struct Reach {
    std::vector<int> joints;    ///< the unlocked ones that hold it or its neighbours, and those next to its heaviest
    std::vector<Vec3> corners;  ///< where each would put it if it had all the unlocked weight
    /// The edges of the corners' convex hull: straight under linear blending, and curved under dual quaternions.
    std::vector<std::vector<Vec3>> edges;
};

/// It has no corners where the surface is not skinned, and no edges where the vertex cannot move, as in the bind pose.
[[nodiscard]] Reach reach_of(const Figure& figure, std::span<const Deformation> deformed, SkinVertex at,
                             const Locks& locks);

/// Gives the vertex the weights that bring it nearest to `target`, and of those the nearest to the ones that it had.
/// Each node takes the same change times its `cover`, which may be empty. Returns where the vertex ends up.
Vec3 drag_skin(Figure& figure, std::span<const Deformation> deformed, SkinVertex at, const Vec3& target,
               std::span<const float> cover, const Locks& locks);

}  // namespace toile
