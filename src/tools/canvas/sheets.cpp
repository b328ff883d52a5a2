#include "toile/core/fields.h"
#include "toile/scene/canvas_part.h"
#include "toile/tools/canvas_placing.h"

namespace toile {
namespace {

Affine frame_at(const Vec3& position, const Vec3& normal, const Vec3& up) {
    return Eigen::Translation3f(position) * turn_between(Vec3::UnitZ(), Vec3::UnitY(), normal, up);
}

Vec2 size_in_view(const View& view) {
    return 0.8F * view.pixel_span(view.camera.target) * Vec2(view.size.width, view.size.height);
}

Vec2 size_in_world(const sketch::PlacedSheet& sheet) {
    return sheet.size.cwiseProduct(sheet.world_from_canvas.linear().leftCols<2>().colwise().norm().transpose());
}

Vec3 to_eye(const Vec3& from, const Camera& camera) {
    return camera.orthographic ? Vec3(-camera.forward()) : Vec3(camera.eye - from);
}

/// `direction` or its opposite, whichever leads from a point more towards the eye.
Vec3 eyewards(const Vec3& direction, const Vec3& from, const Camera& camera) {
    return direction.normalized() * (direction.normalized().dot(to_eye(from, camera)) < -1e-4F ? -1.0F : 1.0F);
}

/// Where the planes that lie half a `step` from `middle`, and then every step, cut a facet.
void add_sections(const sketch::Facets& facets, const Triangle& corners, const Vec3& middle, float step,
                  std::vector<std::array<Vec3, 2>>& lines) {
    for (int axis = 0; axis < 3; ++axis) {
        std::array points{facets.positions()[corners[0]], facets.positions()[corners[1]],
                          facets.positions()[corners[2]]};
        const auto height = [&](const Vec3& point) { return (point[axis] - middle[axis]) / step - 0.5F; };
        std::ranges::sort(points, {}, height);
        for (int count = static_cast<int>(std::floor(height(points[0]))) + 1;
             static_cast<float>(count) <= height(points[2]); ++count) {
            const auto level = static_cast<float>(count);
            const auto cut = [&](const Vec3& low, const Vec3& high) -> Vec3 {
                return low + (high - low) * (level - height(low)) / (height(high) - height(low));
            };
            lines.push_back({cut(points[0], points[2]),
                             level <= height(points[1]) ? cut(points[0], points[1]) : cut(points[1], points[2])});
        }
    }
}

}  // namespace

sketch::PlacedSheet sheet_of(const PlacedCanvas& placed, const Camera& camera) {
    return {support_of(placed, camera).world_from_canvas, placed.shown->look.size};
}

sketch::PlacedSheet sheet_facing(const View& view, bool upright) {
    const Mat3 axes = view.camera.world_from_view().linear();
    if (!upright) {
        return {frame_at(view.camera.target, axes.col(2), axes.col(1)), size_in_view(view)};
    }
    // From straight above, the wall faces the bottom of the picture.
    const Vec3 back = std::abs(axes(1, 2)) < 0.999F ? Vec3(axes.col(2)) : Vec3(-axes.col(1));
    return {frame_at(view.camera.target, Vec3(back.x(), 0, back.z()).normalized(), Vec3::UnitY()), size_in_view(view)};
}

sketch::PlacedSheet sheet_on_floor(const View& view) {
    const Vec3& target = view.camera.target;
    return {frame_at({target.x(), 0, target.z()}, Vec3::UnitY(), -Vec3::UnitZ()),
            Vec2::Constant(size_in_view(view).maxCoeff())};
}

sketch::PlacedSheet sheet_parallel_to(const sketch::PlacedSheet& sheet, const Camera& camera) {
    const Mat3 axes = sheet.world_from_canvas.linear();
    const Vec3 origin = sheet.world_from_canvas.translation();
    const Vec2 size = size_in_world(sheet);
    const Vec3 normal = eyewards(axes.col(2), origin, camera);
    // However near the eye is, the new sheet stays in front of it.
    const float room = camera.orthographic ? size.minCoeff() : 2 * normal.dot(camera.eye - origin);
    const float gap = 0.25F * std::clamp(room, 0.1F * size.minCoeff(), size.minCoeff());
    return {frame_at(origin + gap * normal, axes.col(2), axes.col(1)), size};
}

std::array<Vec3, 2> edge_of(const sketch::PlacedSheet& sheet, const Vec2& side) {
    const auto corner = [&](float way) -> Vec3 {
        const Vec2 place = (side + way * side.reverse().cwiseAbs()).cwiseProduct(sheet.size / 2);
        return sheet.world_from_canvas * Vec3(place.x(), place.y(), 0);
    };
    return {corner(-1), corner(1)};
}

std::vector<std::array<Vec3, 2>> feature_edges(const sketch::Facets& facets) {
    constexpr std::size_t most = 4000;
    const float sharp = std::cos(radians(25));
    std::vector<std::array<Vec3, 2>> edges;
    for (Index facet = 0; facet < facets.triangles().size() && edges.size() < most; ++facet) {
        const Triangle& corners = facets.triangles()[facet];
        for (int corner = 0; corner < 3; ++corner) {
            const auto other = facets.across(facet, corner);
            if (!other || (*other > facet && facets.normal(facet).dot(facets.normal(*other)) < sharp)) {
                edges.push_back({facets.positions()[corners[corner]], facets.positions()[corners[(corner + 1) % 3]]});
            }
        }
    }
    return edges;
}

std::vector<std::array<Vec3, 2>> facet_grid(const sketch::Facets& facets) {
    constexpr std::size_t most = 12'000;
    const Box box = bounds(facets.positions());
    const float size = box.sizes().maxCoeff();
    std::vector<std::array<Vec3, 2>> lines;
    for (int cells = 16; size > 0 && cells >= 2 && (lines.empty() || lines.size() > most); cells /= 2) {
        lines.clear();
        for (const Triangle& corners : facets.triangles()) {
            add_sections(facets, corners, box.center(), size / static_cast<float>(cells), lines);
        }
    }
    std::ranges::copy(feature_edges(facets), std::back_inserter(lines));
    return lines;
}

HingedSheet sheet_hinged_on(const sketch::PlacedSheet& sheet, const std::array<Vec3, 2>& hinge, const Camera& camera) {
    const Mat3 axes = sheet.world_from_canvas.linear().colwise().normalized();
    const Vec3 middle = (hinge[0] + hinge[1]) / 2;
    const Vec3 out = eyewards(axes.col(2), middle, camera);
    const Vec3 line = hinge[1] - hinge[0] - out * out.dot(hinge[1] - hinge[0]);
    if (line.norm() < 1e-4F) {
        throw Error("a hinge needs a stroke that ends away from where it begins");
    }
    const Vec3 along = line.normalized();
    const float depth = size_in_world(sheet).minCoeff();
    const Vec3 normal = eyewards(along.cross(out), middle, camera);
    // Up is whichever of its edges is steeper, and for a level sheet the way to the back of the picture.
    const auto rise = [&](const Vec3& way) { return way.y() + 0.1F * way.dot(camera.forward()); };
    const bool hinge_is_up = std::abs(rise(along)) > std::abs(rise(out));
    const Vec3 steep = hinge_is_up ? along : out;
    const Affine frame = frame_at(middle + out * depth / 2, normal, steep * std::copysign(1.0F, rise(steep)));
    return {{frame, hinge_is_up ? Vec2(depth, line.norm()) : Vec2(line.norm(), depth)},
            (frame.linear().transpose() * -out).head<2>().array().round()};
}

Call sheet_call(const char* operation, const sketch::PlacedSheet& sheet) {
    const Mat3 axes = sheet.world_from_canvas.linear().colwise().normalized();
    return {operation, Value::Record{{"position", to_value(Vec3(sheet.world_from_canvas.translation()))},
                                     {"normal", to_value(Vec3(axes.col(2)))},
                                     {"up", to_value(Vec3(axes.col(1)))},
                                     {"size", to_value(size_in_world(sheet))}}};
}

Camera camera_facing(const PlacedCanvas& placed, const View& view) {
    const sketch::Shown& shown = *placed.shown;
    const Affine world_from_canvas = sheet_of(placed, view.camera).world_from_canvas;
    Box box = sketch::shown_bounds(shown);
    Vec3 normal = Vec3::UnitZ();
    Vec3 up = Vec3::UnitY();
    if (shown.posed) {
        box = bounds(shown.posed->positions());
        const Vec3 eye = world_from_canvas.inverse() * view.camera.eye;
        const auto met = shown.posed->first_hit({eye, (box.center() - eye).normalized()});
        normal = shown.posed->normal(met.value_or(shown.posed->nearest(eye)).facet);
        up = world_from_canvas.linear().inverse() * Vec3::UnitY();
    } else {
        const Vec3 half(shown.look.size.x() / 2, shown.look.size.y() / 2, 0);
        box.extend(half).extend(-half);
    }
    const Vec3 middle = world_from_canvas * box.center();
    normal = (world_from_canvas.linear() * normal).normalized();
    Camera camera = view.camera;
    camera.target = middle;
    camera.eye = middle + (shown.look.one_sided ? normal : eyewards(normal, middle, view.camera));
    camera.up = (world_from_canvas.linear() * up).normalized();

    // Framed in the camera's own axes, since the world's box around a slanted sheet is far too large.
    const Affine view_from_canvas = camera.world_from_view().inverse() * world_from_canvas;
    const Camera plain{.eye = Vec3::UnitZ(),
                       .target = Vec3::Zero(),
                       .field_of_view = camera.field_of_view,
                       .orthographic = camera.orthographic};
    const float distance = framing(plain, box.transformed(view_from_canvas), view.size.aspect()).distance();
    camera.eye = middle - camera.forward() * distance;
    return camera;
}

Camera camera_at_side(const Affine& world_from_canvas, const Vec3& side, Camera camera) {
    const Vec3 origin = world_from_canvas.translation();
    const float distance = camera.orthographic ? camera.distance() : std::max((camera.eye - origin).norm(), 0.05F);
    camera.target = origin;
    camera.eye = origin + (world_from_canvas.linear() * side).normalized() * distance;
    camera.up = Vec3::UnitY();
    return camera;
}

}  // namespace toile
