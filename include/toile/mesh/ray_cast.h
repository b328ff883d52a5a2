#pragma once

#include <optional>

#include "toile/mesh/mesh.h"

namespace toile {

struct RayHit {
    SurfacePoint point;
    float distance = 0;
};

/// The first face, from either side, that a ray meets. It tries every face: right for one pick, not for many rays.
[[nodiscard]] std::optional<RayHit> cast_ray(const Topology& topology, std::span<const Vec3> positions, const Ray& ray);

}  // namespace toile
