#pragma once

#include <optional>
#include <span>

#include "toile/mesh/mesh.h"

namespace toile {

/// The level unit direction in which the part of a mesh above its legs is widest, if it stands along `up`.
[[nodiscard]] Vec3 widest_direction(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                                    const Vec3& up);

/// The height of a mesh that has the outline of a person standing along the unit vector `up`: two legs, a trunk and
/// a head, with little depth. It may face any way.
[[nodiscard]] std::optional<float> stature_of(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                                              const Vec3& up);

}  // namespace toile
