#pragma once

#include <memory>
#include <string>

#include "toile/mesh/mesh.h"
#include "toile/rig/skeleton.h"
#include "toile/skin/material.h"
#include "toile/skin/morph.h"
#include "toile/skin/weights.h"

namespace toile {

struct FixRegion;  // in pose_fixes.h, which whoever saves or reads a surface includes too

/// A mesh in its bind pose, with one material. Each array is empty, or has an item for every vertex.
struct Surface {
    std::string name;
    Mesh mesh;
    std::shared_ptr<const Weights> weights;  ///< null if it is not skinned
    Material material;
    bool smooth = false;                   ///< whether it is subdivided once more for display
    ChunkedArray<Vec3> normals;            ///< as a file gave them; where it is empty, they come from the faces
    ChunkedArray<Vec4> colours;            ///< linear light and alpha; they multiply the material's
    ChunkedArray<float> dual_mask;         ///< 0 blends linearly, 1 by dual quaternions; empty is 1 everywhere
    std::shared_ptr<const Morphs> morphs;  ///< targets of one name move together across a figure's surfaces
    std::vector<std::shared_ptr<const FixRegion>> fixes;
    /// One for each joint of the skeleton, where the surface was bound otherwise than in the figure's bind pose.
    ChunkedArray<Affine> joint_from_bind;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.mesh, {.name = "mesh", .required = true});
        field(self.weights, {.name = "weights"});
        field(self.material, {.name = "material"});
        field(self.smooth, {.name = "smooth"});
        field(self.normals, {.name = "normals"});
        field(self.colours, {.name = "colours"});
        field(self.dual_mask, {.name = "dual_mask"});
        field(self.morphs, {.name = "morphs"});
        field(self.fixes, {.name = "fixes"});
        field(self.joint_from_bind, {.name = "joint_from_bind"});
    }
    void validate() const;
};

/// `psd` adds the pose fixes to linear blending, and `eigenskin` adds them compressed. The other two leave them out.
enum class SkinMethod { lbs, dqs, psd, eigenskin };

constexpr auto enum_names(SkinMethod /*tag*/) {
    return std::array{"lbs", "dqs", "psd", "eigenskin"};
}

/// Surfaces bound to a skeleton. A bare mesh has a skeleton of no joints.
struct Figure {
    std::shared_ptr<const Skeleton> skeleton;
    Pose bind_pose;                 ///< the pose in which the surfaces are stored
    std::vector<Surface> surfaces;  ///< of a body, the first is the skin
    SkinMethod method = SkinMethod::psd;

    static void fields(auto& self, auto&& field) {
        field(self.skeleton, {.name = "skeleton", .required = true});
        field(self.bind_pose, {.name = "bind_pose"});
        field(self.surfaces, {.name = "surfaces"});
        field(self.method, {.name = "method"});
    }
    void validate() const;
};

/// The unit normals in the bind pose: the surface's own, or else its faces'.
[[nodiscard]] std::vector<Vec3> bind_normals(const Surface& surface);

/// `joint_from_bind` for each joint.
[[nodiscard]] std::vector<Affine> inverse_bind_matrices(const Figure& figure);

/// The matrices that take the figure's surfaces from the bind pose to `pose`; see also `deformations`.
[[nodiscard]] std::vector<Affine> joint_palette(const Figure& figure, const Pose& pose);

/// The surface subdivided once, weights and UVs too, so as to pass through its own vertices rather than shrink.
/// Surfaces that share a topology and weights give results that share them; only the first takes long.
[[nodiscard]] Surface smoothed(const Surface& surface);

}  // namespace toile
