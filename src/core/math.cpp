#include "toile/core/math.h"

#include <cmath>

namespace toile {

Quat turn_between(const Vec3& from, const Vec3& to) {
    const Eigen::Vector3d a = from.cast<double>().normalized();
    const Eigen::Vector3d b = to.cast<double>().normalized();
    if (a.isZero() || b.isZero()) {
        return Quat::Identity();
    }
    if (a.dot(b) < -1 + 1e-12) {
        return turn(pi, from.unitOrthogonal());
    }
    const Eigen::Vector3d axis = a.cross(b);
    return Eigen::Quaterniond(1 + a.dot(b), axis.x(), axis.y(), axis.z()).normalized().cast<float>();
}

Quat turn_between(const Vec3& from, const Vec3& from_side, const Vec3& to, const Vec3& to_side) {
    const Quat swing = turn_between(from, to);
    const Vec3 axis = to.normalized();
    const Vec3 have = axis.cross(swing * from_side);
    const Vec3 want = axis.cross(to_side);
    return (turn(std::atan2(axis.dot(have.cross(want)), have.dot(want)), axis) * swing).normalized();
}

Vec3 rotation_vector(const Quat& rotation) {
    const float sine = rotation.vec().norm();
    if (sine < 1e-12F) {
        return Vec3::Zero();
    }
    return rotation.vec() * std::copysign(2 * std::atan2(sine, std::abs(rotation.w())) / sine, rotation.w());
}

Quat from_rotation_vector(const Vec3& vector) {
    const float angle = vector.norm();
    return angle < 1e-12F ? Quat::Identity() : turn(angle, vector / angle);
}

}  // namespace toile
