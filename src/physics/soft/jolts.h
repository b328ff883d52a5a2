#pragma once

#include <span>
#include <vector>

#include "toile/core/math.h"

// What sampled motion tells of the forces behind it.

namespace toile::physics {

inline constexpr float standard_gravity = 9.81F;

/// For each sample, whether the point jumped there from the one before, rather than moved.
[[nodiscard]] std::vector<bool> jumps_in(std::span<const Vec3> places, double rate);

/// What acts on a body at one sample. Each push is an acceleration.
struct Jolt {
    Vec3 velocity = Vec3::Zero();  ///< on the way to this sample
    Vec3 up = Vec3::UnitY();       ///< the normal of the ground
    float lift = 0;                ///< from the ground, beyond what bears its weight
    Vec3 grip = Vec3::Zero();      ///< along the ground
    Vec3 blow = Vec3::Zero();      ///< from anything else
};

/// The ground is level, unless the body travels along a slope on one of its own sides.
[[nodiscard]] std::vector<Jolt> jolts_of(std::span<const Vec3> centres, std::span<const Quat> rotations, double rate);

/// A run of samples at which a body is pushed hard.
struct Knock {
    std::size_t first = 0;
    std::size_t last = 0;
    Vec3 normal = Vec3::Zero();  ///< of what it meets
    bool from_ground = false;
    float speed_in = 0;  ///< toward that, and away from it
    float speed_out = 0;
};

[[nodiscard]] std::vector<Knock> knocks_in(std::span<const Jolt> jolts);

}  // namespace toile::physics
