#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "toile/skin/figure.h"

namespace toile {

/// A palette's matrix in two steps (Kavan et al. 2008): a stretch about the joint, which is blended linearly, and then
/// a rigid motion, as the dual quaternion `real` + ε `dual`.
struct DualJoint {
    Quat real;
    Quat dual;
    Affine stretch;
};

/// All that moves one surface out of its bind pose at one moment. The morphs come first, then the joints.
///
/// With `duals`, each quaternion takes the sign that brings it nearest to that of the vertex's heaviest joint, and the
/// vertex's matrix is the linear one and the dual one mixed by the surface's `dual_mask`.
struct Deformation {
    std::shared_ptr<const std::vector<Affine>> palette;   ///< null if the surface is not skinned
    std::shared_ptr<const std::vector<DualJoint>> duals;  ///< null for linear blending
    std::vector<MorphLayer> layers;                       ///< the morph targets, if any, then the pose fixes
};

/// How far each morph target is applied, by name; 0 for those left out.
using MorphWeights = std::map<std::string, float>;

/// One for each of the figure's surfaces, by its method. Those that were bound together share their palette.
[[nodiscard]] std::vector<Deformation> deformations(const Figure& figure, const Pose& pose,
                                                    const MorphWeights& morphs = {});

/// Splits a matrix at `pivot`, the joint's place in the bind pose. A mirroring goes into the stretch.
[[nodiscard]] DualJoint dual_joint(const Affine& matrix, const Vec3& pivot);

/// What the joints do to one vertex, after its morphs.
[[nodiscard]] Affine vertex_matrix(const Surface& surface, const Deformation& deformation, Index vertex);

/// The sum of the morphs at one vertex.
[[nodiscard]] Vec3 vertex_offset(const Deformation& deformation, Index vertex);

/// Where each vertex goes, in the figure's frame. For frame after frame, or for normals, use a Deformer.
[[nodiscard]] std::vector<Vec3> deformed_positions(const Surface& surface, const Deformation& deformation);

}  // namespace toile
