#pragma once

#include <array>
#include <cmath>

#include "toile/core/math.h"

namespace toile::motion {

/// Arrays of two hold the left, then the right.
inline constexpr std::array both_sides{0, 1};

/// The sign of X on a side of the body.
constexpr float outwards(int side) {
    return side == 0 ? 1.0F : -1.0F;
}

/// From hip to ankle in an average adult, in metres. Distances and speeds in this module are stated for that leg.
inline constexpr float usual_leg = 0.84F;

/// The thumb is finger 0.
inline constexpr int finger_count = 5;

/// The directions of a finger's three bones, in the axes of a hand that hangs with its thumb forward.
using FingerShape = std::array<Vec3, 3>;

/// `vector` without its part along a unit `axis`.
inline Vec3 across(const Vec3& vector, const Vec3& axis) {
    return vector - axis * axis.dot(vector);
}

/// From 0 to pi. The vectors may have any length.
inline float angle_between(const Vec3& a, const Vec3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b));
}

/// The turn that takes +Y to `up`, and +X as near to `left` as that allows.
inline Quat facing(const Vec3& up, const Vec3& left) {
    return turn_between(Vec3::UnitY(), Vec3::UnitX(), up, left);
}

/// A cheap slerp, for rotations that are not far apart.
inline Quat blend(const Quat& from, const Quat& to, float share) {
    const float sign = from.dot(to) < 0 ? -1.0F : 1.0F;
    return Quat(Vec4(((1 - share) * from.coeffs() + sign * share * to.coeffs()).normalized()));
}

}  // namespace toile::motion
