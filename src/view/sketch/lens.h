#pragma once

#include "stage.h"

namespace toile::gl {

/// How canvases appear in one picture. It has no far plane, and its sums are in double precision, so that a drawing
/// holds still when it is seen from very near.
struct Lens {
    Lens(const Camera& seen_by, PixelSize pixels, const ViewSettings& settings);

    [[nodiscard]] Area whole() const { return {Vec2::Zero(), Vec2(size.width, size.height)}; }
    [[nodiscard]] Mat4 clip_from(const Affine& world_from_local) const;
    /// The whole pixels in which what lies in a box may show, with its soft edge.
    [[nodiscard]] Area area_of(const Box& box, const Mat4& clip_from_local) const;
    /// Four planes, on whose positive side lies all that may show in an area.
    [[nodiscard]] std::vector<Vec4> sides_of(const Area& area, const Mat4& clip_from_local) const;

    Camera camera;
    PixelSize size;
    float pixel_ratio;
    float tolerance;  ///< pixels by which a stroke's edge may be off
    Eigen::Matrix4d clip_from_world;
    Eigen::Vector4d depth_from_world;  ///< metres in front of the eye
    Eigen::Vector4d eye;               ///< a point, or for an orthographic camera the direction towards it
    Vec2 pixel_span;                   ///< metres: the terms of 1 and of the depth
};

/// Whether some of a box is on the positive side of each plane.
[[nodiscard]] inline bool reaches_into(std::span<const Vec4> planes, const Vec3& centre, const Vec3& reach) {
    return std::ranges::all_of(planes, [&](const Vec4& plane) {
        return plane.head<3>().dot(centre) + plane.head<3>().cwiseAbs().dot(reach) + plane.w() >= 0;
    });
}

}  // namespace toile::gl
