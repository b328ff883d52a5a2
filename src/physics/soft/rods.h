#pragma once

#include <array>
#include <span>

#include "toile/rig/skeleton.h"

namespace toile::physics {

inline constexpr std::size_t rod_points = 4;

/// A bone, as four equal masses that have a rod's centre and inertia.
struct Rod {
    int parent = -1;  ///< among the rods
    double mass = 0;  ///< of each point
    std::array<Vec3, rod_points> points;
};

/// For joints from `trailing_joints`. The last of a chain reaches as far as all that it carries.
[[nodiscard]] std::vector<Rod> rods_of(const Skeleton& skeleton, std::span<const int> joints);

}  // namespace toile::physics
