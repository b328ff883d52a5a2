#pragma once

#include <span>
#include <vector>

#include "toile/skin/deformation.h"

namespace toile::gl {

/// The box around `box` after a transform.
[[nodiscard]] Box transformed(const Box& box, const Affine& transform);

/// What a deformation does to the order of a surface's corners.
enum class Winding { kept, mirrored, mixed };

/// Where a posed surface is, as far as is known without posing its vertices.
struct Extent {
    Box bounds;      ///< holds every vertex, and somewhat more
    float size = 0;  ///< the longest side of the surface in its bind pose, at the scale at which it is shown
    Winding winding = Winding::kept;
};

/// Boxes around the vertices that each pair of joints moves, in the bind pose.
class SurfaceBounds {
public:
    SurfaceBounds() = default;
    /// With no `weights`, each vertex follows joint 0.
    SurfaceBounds(std::span<const Vec3> positions, const Weights* weights);

    /// `duals` is empty for linear blending. No morph has moved a vertex farther than `morph_reach`.
    [[nodiscard]] Extent posed(std::span<const Affine> palette, std::span<const DualJoint> duals, float morph_reach,
                               const Affine& world_from_model) const;

    /// The joints in use lie from this one up to `end_joint`.
    [[nodiscard]] int first_joint() const { return first_joint_; }
    [[nodiscard]] int end_joint() const { return end_joint_; }

private:
    /// The vertices that `heaviest` holds most, and that `joint` moves. The two may be the same.
    struct Patch {
        int heaviest = 0;
        int joint = 0;
        Box box;
        float least_hold = 1;  ///< of `heaviest`
    };

    std::vector<Patch> patches_;
    float size_ = 0;
    int first_joint_ = 0;
    int end_joint_ = 0;
};

}  // namespace toile::gl
