#include "toile/tools/drawing_aids.h"

#include "toile/sketch/projection.h"
#include "toile/tools/navigation.h"

namespace toile {
namespace {

Vec3 flat(const Vec2& point) {
    return {point.x(), point.y(), 0};
}

std::optional<Vec2> on_plane(const Affine& world_from_sheet, const View& view, const Vec2& pixel) {
    const auto spot = sketch::spot_under({world_from_sheet}, view, pixel);
    return spot ? std::optional<Vec2>(spot->at.head<2>()) : std::nullopt;
}

/// In the middle of the picture, at the depth of `point`.
Affine centred_sheet(const View& view, const Vec3& point) {
    const Camera& camera = view.camera;
    return facing_plane(camera, camera.eye + camera.forward() * camera.forward().dot(point - camera.eye));
}

/// From the middle of a sheet, in its widths and heights.
Vec2 corner_offset(int corner) {
    return {corner == 1 || corner == 2 ? 0.5F : -0.5F, corner < 2 ? -0.5F : 0.5F};
}

}  // namespace

Affine facing_plane(const Camera& camera, const Vec3& point) {
    Affine plane = with_roll(camera, 0).world_from_view();
    plane.translation() = point;
    return plane;
}

Guides Guides::usual(int count, const View& view, const Vec3& point) {
    const Vec2 half = Vec2(view.size.width, view.size.height) * view.pixel_span(point) / 2;
    const float level = (count == 3 ? 0.7F : 0.15F) * half.y();
    Guides guides{centred_sheet(view, point)};
    if (count == 1) {
        guides.points = {{0, level}};
    } else if (count > 1) {
        guides.points = {{-0.88F * half.x(), level}, {0.84F * half.x(), level}, {0, -0.92F * half.y()}};
        guides.points.resize(std::min(count, 3));
    }
    return guides;
}

std::optional<Vec2> Guides::pixel_of(const View& view, const Vec2& on_sheet) const {
    return view.pixel_of(world_from_sheet * flat(on_sheet));
}

std::optional<Vec2> Guides::on_sheet(const View& view, const Vec2& pixel) const {
    return on_plane(world_from_sheet, view, pixel);
}

Vec2 Guides::horizon() const {
    return points.size() > 1 && points[0] != points[1] ? (points[1] - points[0]).normalized() : Vec2(1, 0);
}

std::vector<Vec2> Guides::directions(const View& view, const Vec2& pixel) const {
    const std::optional<Vec2> here = points.empty() ? std::nullopt : on_sheet(view, pixel);
    if (!here) {
        return {};
    }
    std::vector<Vec2> ways;
    std::ranges::transform(points, std::back_inserter(ways), [&](const Vec2& point) { return Vec2(point - *here); });
    if (points.size() < 3) {
        ways.push_back(horizon().unitOrthogonal());
    }
    if (points.size() < 2) {
        ways.push_back(horizon());
    }
    // A step along each, since its far end may lie behind the eye.
    const float step = 50 * view.pixel_span(world_from_sheet * flat(*here));
    std::vector<Vec2> seen;
    for (const Vec2& way : ways) {
        const auto next = pixel_of(view, *here + step * way.normalized());
        if (next && (*next - pixel).norm() > 0.1F) {
            seen.push_back((*next - pixel).normalized());
        }
    }
    return seen;
}

ReferenceSheet ReferenceSheet::fitted(float aspect, const View& view, const Vec3& point) {
    const Vec2 room = 0.85F * Vec2(view.size.width, view.size.height) * view.pixel_span(point);
    return {centred_sheet(view, point), Vec2(aspect, 1) * std::min(room.x() / aspect, room.y())};
}

std::array<Vec3, 4> ReferenceSheet::corners() const {
    const auto at = [this](int corner) {
        return Vec3(world_from_sheet * flat(corner_offset(corner).cwiseProduct(size)));
    };
    return {at(0), at(1), at(2), at(3)};
}

std::optional<Vec2> ReferenceSheet::place_under(const View& view, const Vec2& pixel) const {
    const auto at = on_plane(world_from_sheet, view, pixel);
    return at ? std::optional(Vec2(0.5F + at->x() / size.x(), 0.5F - at->y() / size.y())) : std::nullopt;
}

ReferenceSheet ReferenceSheet::moved(const Vec2& from, const Vec2& to) const {
    ReferenceSheet sheet = *this;
    sheet.world_from_sheet.translate(Vec3((to.x() - from.x()) * size.x(), (from.y() - to.y()) * size.y(), 0));
    return sheet;
}

ReferenceSheet ReferenceSheet::stretched(int corner, const Vec2& to) const {
    const Vec2 half = corner_offset(corner).cwiseProduct(size);
    const Vec2 reach = Vec2(to.x() - 0.5F, 0.5F - to.y()).cwiseProduct(size) + half;
    const float scale = std::max(reach.dot(half) / (2 * half.squaredNorm()), 0.05F);
    ReferenceSheet sheet{world_from_sheet, scale * size};
    sheet.world_from_sheet.translate(flat((scale - 1) * half));
    return sheet;
}

Affine ReferenceSheet::as_backdrop(const Camera& camera) const {
    constexpr float farther = 20;
    if (camera.orthographic) {
        return Eigen::Translation3f(farther * camera.distance() * camera.forward()) * world_from_sheet;
    }
    return Eigen::Translation3f(camera.eye) * Eigen::Scaling(farther) * Eigen::Translation3f(-camera.eye) *
           world_from_sheet;
}

}  // namespace toile
