#pragma once

#include "toile/sketch/shapes.h"

namespace toile::sketch {

/// The corners of a sheet in the world, anticlockwise from its front.
[[nodiscard]] inline std::array<Vec3, 4> corners_of(const PlacedSheet& sheet) {
    const auto corner = [&](float x, float y) {
        return Vec3(sheet.world_from_canvas * Vec3(x * sheet.size.x() / 2, y * sheet.size.y() / 2, 0));
    };
    return {corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
}

[[nodiscard]] inline Plane plane_of(std::span<const Vec3> corners) {
    return {corners[0], (corners[1] - corners[0]).cross(corners[2] - corners[0]).stableNormalized()};
}

/// Where a plane cuts a convex polygon, or comes within `reach` of its corners, as lengths along a line.
[[nodiscard]] inline Eigen::AlignedBox1f chord_of(std::span<const Vec3> corners, const Plane& plane, const Ray& line,
                                                  float reach) {
    Eigen::AlignedBox1f chord;
    const auto add = [&](const Vec3& point) {
        chord.extend(Eigen::Matrix<float, 1, 1>(line.direction.dot(point - line.origin)));
    };
    for (std::size_t k = 0; k < corners.size(); ++k) {
        const Vec3& next = corners[(k + 1) % corners.size()];
        const float here = plane.normal.dot(corners[k] - plane.point);
        const float there = plane.normal.dot(next - plane.point);
        if (std::abs(here) <= reach) {
            add(corners[k]);
        }
        if ((here < 0) != (there < 0)) {
            add(corners[k] + here / (here - there) * (next - corners[k]));
        }
    }
    return chord;
}

/// The line that two planes share, from near the first's point. Nothing if they are all but parallel.
[[nodiscard]] inline std::optional<Ray> common_line(const Plane& a, const Plane& b) {
    const Vec3 along = a.normal.cross(b.normal);
    if (!(along.squaredNorm() > 1e-6F)) {
        return std::nullopt;
    }
    return Ray{a.point + b.normal.dot(b.point - a.point) / along.squaredNorm() * along.cross(a.normal),
               along.normalized()};
}

}  // namespace toile::sketch
