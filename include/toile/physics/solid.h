#pragma once

#include <span>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile::physics {

/// A cylinder runs along its own Y. `triangles` may have any shape, but serve only in what is not simulated.
enum class PieceForm { sphere, box, cylinder, hull, triangles };

/// One part of what collides. Lengths are metres: any scale has been applied.
struct SolidPiece {
    PieceForm form = PieceForm::hull;
    Vec3 place = Vec3::Zero();  ///< of a sphere, box or cylinder
    Quat rotation = Quat::Identity();
    Vec3 half_size = Vec3::Zero();
    std::vector<Vec3> points;  ///< of a hull or of triangles
    std::vector<Triangle> triangles;
    float radius = 0;  ///< by which those are thickened
};

using Solid = std::vector<SolidPiece>;

/// The points that reach furthest in `directions` directions, spread evenly over the points' own proportions.
[[nodiscard]] std::vector<Vec3> outermost(std::span<const Vec3> points, int directions);

[[nodiscard]] Box bounds_of(const Solid& solid);

/// 0 where the points lie in one plane.
[[nodiscard]] double hull_volume(std::span<const Vec3> points);

}  // namespace toile::physics
