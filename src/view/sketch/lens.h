#pragma once

#include "stage.h"

namespace toile::gl {

/// Pixels by which a stroke's edge may be off, but for a draft.
inline constexpr float edge_tolerance = 0.25F;

/// How one coat appears in an area of a picture.
struct Sight {
    /// The least length on the coat that a pixel spans within a box.
    [[nodiscard]] float pixel_in(const Vec3& centre, const Vec3& reach) const {
        return std::max(span.dot(centre.homogeneous()) - span.head<3>().cwiseAbs().dot(reach), 0.0F);
    }
    /// Whether some of a box is on the positive side of each plane.
    [[nodiscard]] bool reaches(const Vec3& centre, const Vec3& reach) const {
        return std::ranges::all_of(sides, [&](const Vec4& plane) {
            return plane.head<3>().dot(centre) + plane.head<3>().cwiseAbs().dot(reach) + plane.w() >= 0;
        });
    }

    std::vector<Vec4> sides;  ///< planes, on whose positive side lies all that may show
    Vec4 span;
};

/// How canvases appear in one picture. It has no far plane, and its sums are in double precision, so that a drawing
/// holds still when it is seen from very near.
struct Lens {
    Lens(const Camera& seen_by, PixelSize pixels, const ViewSettings& settings);

    [[nodiscard]] Area whole() const { return {Vec2::Zero(), Vec2(size.width, size.height)}; }
    [[nodiscard]] Mat4 clip_from(const Affine& world_from_local) const;
    [[nodiscard]] Vec4 eye_in(const Affine& world_from_local) const;
    /// The whole pixels in which what lies in a box may show, with its soft edge.
    [[nodiscard]] Area area_of(const Box& box, const Mat4& clip_from_local) const;
    /// The same for one point, in clip coordinates. It may reach beyond the picture.
    [[nodiscard]] Area area_around(const Vec4& point) const;
    /// Where a plane of the world cuts a plane z = 0: a line in OpenGL's pixels, with a unit normal to its positive
    /// side.
    [[nodiscard]] Vec3 line_of(const Eigen::Vector4d& plane, const Affine& world_from_local) const;
    /// A plane on whose positive side lies all that may show on the positive side of such a line.
    [[nodiscard]] Vec4 side_of(const Vec3& line, const Mat4& clip_from_local) const;
    /// `scale` is the greatest length in the world of a unit length on the coat.
    [[nodiscard]] Sight sight_of(const Area& area, const Mat4& clip_from_local, float scale) const;

    Camera camera;
    PixelSize size;
    float pixel_ratio;
    float tolerance;  ///< pixels by which a stroke's edge may be off
    Eigen::Matrix4d clip_from_world;
    Eigen::Vector4d depth_from_world;  ///< metres in front of the eye
    Eigen::Vector4d eye;               ///< a point, or for an orthographic camera the direction towards it
    Vec2 pixel_span;                   ///< metres: the terms of 1 and of the depth
};

}  // namespace toile::gl
