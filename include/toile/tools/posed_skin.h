#pragma once

#include <optional>
#include <vector>

#include "toile/scene/scene.h"
#include "toile/skin/skin_drag.h"

namespace toile {

/// In the world.
struct SkinHit {
    Vec3 position;
    Vec3 normal;     ///< unit, and smooth from face to face
    SkinVertex at;   ///< the nearest corner of the face
    Vec3 vertex;     ///< where that is
    int joint = -1;  ///< the one with most weight there; -1 where the surface has no weights
};

/// The surfaces of a body or character that can be edited, as a frame shows them: skinned once, for many rays.
/// Those of a body are its skin alone. A hidden object has none.
class PosedSkin {
public:
    PosedSkin(const Object& object, const Frame& frame);

    [[nodiscard]] std::optional<SkinHit> hit(const Ray& ray) const;

    /// Half way between where a ray first goes into the meshes and where it comes out of all that overlap there.
    /// Where it never comes out, as at a sheet, the point at which it went in.
    [[nodiscard]] std::optional<Vec3> middle(const Ray& ray) const;

    /// Where a change of its unlocked weights can take a vertex, in the world.
    [[nodiscard]] Reach reach(SkinVertex at) const;

private:
    Figure figure_;
    Locks locks_;
    Affine world_from_model_ = Affine::Identity();
    std::vector<Deformation> deformed_;
    std::vector<std::vector<Vec3>> positions_;
    std::vector<std::vector<Vec3>> normals_;
};

}  // namespace toile
