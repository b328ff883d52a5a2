#include "sketch/lens.h"

namespace toile::gl {
namespace {

/// Pixels. More than stroke.vert widens a strip by.
constexpr float soft_edge = 2;

}  // namespace

Lens::Lens(const Camera& seen_by, PixelSize pixels, const ViewSettings& settings)
    : camera(seen_by),
      size(pixels),
      pixel_ratio(settings.pixel_ratio),
      tolerance(settings.quality == Quality::draft ? 3 * edge_tolerance : edge_tolerance) {
    const Eigen::Matrix4d world_from_view = camera.world_from_view().matrix().cast<double>();
    const Eigen::Matrix4d view_from_world = world_from_view.inverse();
    Mat4 projection = clip_from_view(camera, size.aspect(), 1, 2);
    // Only a perspective camera clips, where w is less than this z's size.
    projection.row(2) << 0, 0, 0, camera.orthographic ? 0 : -0.002F * camera.distance();
    clip_from_world = projection.cast<double>() * view_from_world;
    depth_from_world = -view_from_world.row(2);
    eye = world_from_view.col(camera.orthographic ? 2 : 3);
    const float span = 2 / (projection(1, 1) * size.height);
    pixel_span = camera.orthographic ? Vec2(span, 0) : Vec2(0, span);
}

Mat4 Lens::clip_from(const Affine& world_from_local) const {
    return (clip_from_world * world_from_local.matrix().cast<double>()).cast<float>();
}

Vec4 Lens::eye_in(const Affine& world_from_local) const {
    return (world_from_local.matrix().cast<double>().inverse() * eye).cast<float>();
}

Area Lens::area_of(const Box& box, const Mat4& clip_from_local) const {
    if (box.isEmpty()) {
        return {};
    }
    Area area;
    for (int k = 0; k < 8; ++k) {
        const Vec4 corner = clip_from_local * box.corner(static_cast<Box::CornerType>(k)).homogeneous();
        if (!(corner.w() > 0)) {
            return sight_of(whole(), clip_from_local, 1).reaches(box.center(), box.sizes() / 2) ? whole() : Area();
        }
        area.extend(area_around(corner));
    }
    area = area.intersection(whole());
    return (area.sizes().array() > 0).all() ? area : Area();
}

Area Lens::area_around(const Vec4& point) const {
    if (!(point.w() > 0)) {
        return whole();
    }
    const Vec2 half = whole().center();
    const Vec2 pixel = half + half.cwiseProduct(Vec2(point.x(), -point.y())) / point.w();
    return {Vec2((pixel.array() - soft_edge).floor()), Vec2((pixel.array() + soft_edge).ceil())};
}

Vec3 Lens::line_of(const Eigen::Vector4d& plane, const Affine& world_from_local) const {
    const Eigen::Matrix4d world = world_from_local.matrix().cast<double>();
    std::array<Eigen::Vector3d, 3> pixels;
    std::array<double, 3> heights{};
    for (int k = 0; k < 3; ++k) {
        const Eigen::Vector4d column = world.col(k == 2 ? 3 : k);
        const Eigen::Vector4d clip = clip_from_world * column;
        pixels[k] = {(clip.x() + clip.w()) * size.width / 2, (clip.y() + clip.w()) * size.height / 2, clip.w()};
        heights[k] = plane.dot(column);
    }
    // By cofactors, which a plane that is seen edge-on has too.
    Eigen::Vector3d line = Eigen::Vector3d::Zero();
    for (int k = 0; k < 3; ++k) {
        line += heights[k] * pixels[(k + 1) % 3].cross(pixels[(k + 2) % 3]);
    }
    const double length = std::max({line.head<2>().norm(), 1e-9 * std::abs(line.z()), 1e-100});
    return (line / std::copysign(length, pixels[0].dot(pixels[1].cross(pixels[2])))).cast<float>();
}

Vec4 Lens::side_of(const Vec3& line, const Mat4& clip_from_local) const {
    const Vec2 normal = line.head<2>().cwiseProduct(whole().center());
    return clip_from_local.transpose() * Vec4(normal.x(), normal.y(), 0, normal.sum() + line.z() + soft_edge);
}

Sight Lens::sight_of(const Area& area, const Mat4& clip_from_local, float scale) const {
    const auto height = static_cast<float>(size.height);
    return {{side_of({1, 0, -area.min().x()}, clip_from_local), side_of({-1, 0, area.max().x()}, clip_from_local),
             side_of({0, 1, area.max().y() - height}, clip_from_local),
             side_of({0, -1, height - area.min().y()}, clip_from_local)},
            clip_from_local.row(3) * pixel_span.sum() / scale};
}

}  // namespace toile::gl
