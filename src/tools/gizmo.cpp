#include "toile/tools/gizmo.h"

#include "toile/tools/pick.h"

namespace toile {
namespace {

Polyline ring_line(const Vec3& centre, const Vec3& axis, const Vec3& forward, float radius) {
    constexpr int segments = 48;
    const bool whole = std::abs(axis.dot(forward)) > 0.8F;
    const Vec3 middle = whole ? axis.unitOrthogonal() : Vec3((axis * axis.dot(forward) - forward).normalized());
    const float half_sweep = whole ? pi : 0.55F * pi;
    Polyline line;
    for (int i = 0; i <= segments; ++i) {
        const float angle = half_sweep * (2.0F * static_cast<float>(i) / segments - 1);
        line.points.emplace_back(centre + turn(angle, axis) * middle * radius);
    }
    return line;
}

Polyline knob_line(const Vec3& centre, const Camera& camera, float span) {
    const Mat3 axes = camera.world_from_view().linear();
    Polyline line{.closed = true};
    for (const Vec2& corner : {Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1)}) {
        const Vec2 pixels = 5 * corner - Vec2::Constant(Gizmo::ring_pixels + 6);
        line.points.emplace_back(centre + axes.leftCols<2>() * pixels * span);
    }
    return line;
}

}  // namespace

std::vector<HandleLine> handle_lines(const Gizmo& gizmo, const View& view) {
    const float span = view.pixel_span(gizmo.centre);
    const Vec3 forward = view.camera.forward();
    std::vector<HandleLine> lines;
    for (int a = 0; a < 3; ++a) {
        const Vec3 axis = gizmo.axes.col(a);
        if (gizmo.rings.at(a)) {
            lines.push_back(
                {{Handle::Shape::ring, a}, ring_line(gizmo.centre, axis, forward, Gizmo::ring_pixels * span)});
        }
        if (gizmo.arrows && std::abs(axis.dot(forward)) < 0.97F) {
            const Vec3 reach = axis * Gizmo::arrow_pixels * span;
            lines.push_back(
                {{Handle::Shape::arrow, a}, {.points = {gizmo.centre + 0.15F * reach, gizmo.centre + reach}}});
        }
    }
    if (gizmo.knob) {
        lines.push_back({{Handle::Shape::knob}, knob_line(gizmo.centre, view.camera, span)});
    }
    return lines;
}

std::optional<Handle> pick_handle(const Gizmo& gizmo, const Pointer& pointer) {
    std::optional<Handle> nearest;
    float least = pick_reach;
    for (const auto& [handle, line] : handle_lines(gizmo, pointer.view)) {
        const auto hit = pick_line(line, pointer);
        if (hit && hit->pixels < least) {
            least = hit->pixels;
            nearest = handle;
        }
    }
    return nearest;
}

Vec3 slide_along(const Vec3& line, const Vec3& shift, const View& view) {
    const Vec3 forward = view.camera.forward();
    const Vec3 seen = line - forward * line.dot(forward);
    return line * shift.dot(seen) / std::max(seen.squaredNorm(), 0.05F);
}

}  // namespace toile
