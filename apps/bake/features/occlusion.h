#pragma once

#include <vector>

#include "cage.h"

namespace toile::bake {

/// For each source vertex of `skin`, the share of its sky that the skin within `range` of it hides.
[[nodiscard]] std::vector<float> local_occlusion(const Cage& skin, std::span<const Vec3> normals, float range);

}  // namespace toile::bake
