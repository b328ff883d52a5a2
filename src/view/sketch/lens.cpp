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

Area Lens::area_of(const Box& box, const Mat4& clip_from_local) const {
    if (box.isEmpty()) {
        return {};
    }
    const Vec2 half = whole().center();
    Area area;
    for (int k = 0; k < 8; ++k) {
        const Vec4 corner = clip_from_local * box.corner(static_cast<Box::CornerType>(k)).homogeneous();
        if (!(corner.w() > 0)) {
            return sight_of(whole(), clip_from_local, 1).reaches(box.center(), box.sizes() / 2) ? whole() : Area();
        }
        area.extend(half + half.cwiseProduct(Vec2(corner.x(), -corner.y())) / corner.w());
    }
    area = Area(Vec2((area.min().array() - soft_edge).floor()), Vec2((area.max().array() + soft_edge).ceil()))
               .intersection(whole());
    return (area.sizes().array() > 0).all() ? area : Area();
}

Sight Lens::sight_of(const Area& area, const Mat4& clip_from_local, float scale) const {
    std::vector<Vec4> sides;
    for (int axis = 0; axis < 2; ++axis) {
        const Vec4 w = clip_from_local.row(3);
        const Vec4 along = clip_from_local.row(axis);
        const Vec4 pixels = whole().center()[axis] * (axis == 0 ? Vec4(w + along) : Vec4(w - along));
        sides.emplace_back(pixels - (area.min()[axis] - soft_edge) * w);
        sides.emplace_back((area.max()[axis] + soft_edge) * w - pixels);
    }
    return {sides, clip_from_local.row(3) * pixel_span.sum() / scale};
}

}  // namespace toile::gl
