#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <numbers>

namespace toile {

using Vec2 = Eigen::Vector2f;
using Vec3 = Eigen::Vector3f;
using Vec4 = Eigen::Vector4f;
using Quat = Eigen::Quaternionf;
using Mat3 = Eigen::Matrix3f;
using Mat4 = Eigen::Matrix4f;
using Affine = Eigen::Affine3f;
using Box = Eigen::AlignedBox3f;

inline constexpr float pi = std::numbers::pi_v<float>;

constexpr float radians(float angle) {
    return angle * (pi / 180);
}

constexpr float degrees(float angle) {
    return angle * (180 / pi);
}

/// 0 at `from`, 1 at `to`, and level at both. `from` may be the greater.
constexpr float smoothstep(float from, float to, float x) {
    const float t = std::clamp((x - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

/// A turn of `angle` about a unit `axis`.
inline Quat turn(float angle, const Vec3& axis) {
    return Quat(Eigen::AngleAxisf(angle, axis));
}

/// The shortest turn from one direction to another; they need not be unit vectors. No turn if either is zero.
/// Use this rather than Quat::FromTwoVectors, which compiles a singular value decomposition into its caller.
[[nodiscard]] Quat turn_between(const Vec3& from, const Vec3& to);

/// The turn that takes `from` onto `to` exactly, and `from_side` as near to `to_side` as that allows.
[[nodiscard]] Quat turn_between(const Vec3& from, const Vec3& from_side, const Vec3& to, const Vec3& to_side);

/// Axis times angle, the angle being at most pi.
[[nodiscard]] Vec3 rotation_vector(const Quat& rotation);
[[nodiscard]] Quat from_rotation_vector(const Vec3& vector);

struct Ray {
    Vec3 origin;
    Vec3 direction;  ///< unit
};

struct Plane {
    Vec3 point;
    Vec3 normal;  ///< unit
};

}  // namespace toile
