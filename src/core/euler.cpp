#include "toile/core/euler.h"

#include <cmath>

namespace toile {

Quat from_euler_angles(const Vec3& angles) {
    return turn(angles.y(), Vec3::UnitY()) * turn(angles.x(), Vec3::UnitX()) * turn(angles.z(), Vec3::UnitZ());
}

float unwound(float angle, float near) {
    return angle + 2 * pi * std::round((near - angle) / (2 * pi));
}

Vec3 euler_angles(const Quat& rotation, const Vec3& near) {
    const Mat3 axes = rotation.toRotationMatrix();
    const float level = std::hypot(axes(0, 2), axes(2, 2));
    const float tilt = std::atan2(-axes(1, 2), level);
    // Pointing straight up or down, the first turn and the last are about one line: the first stays as it was.
    const float roll = level < 1e-4F ? near.z() : std::atan2(axes(1, 0), axes(1, 1));
    const Vec3 side = std::cos(roll) * axes.col(0) - std::sin(roll) * axes.col(1);
    const Vec3 upright(tilt, std::atan2(-side.z(), side.x()), roll);

    const auto nearest = [&](const Vec3& angles) { return Vec3(angles.binaryExpr(near, &unwound)); };
    const Vec3 one = nearest(upright);
    const Vec3 other = nearest({pi - upright.x(), upright.y() + pi, upright.z() + pi});
    return (one - near).lpNorm<1>() <= (other - near).lpNorm<1>() + 1e-4F ? one : other;
}

}  // namespace toile
