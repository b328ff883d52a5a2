#include "toile/tools/staging.h"

#include "toile/core/light.h"
#include "toile/scene/canvas_part.h"
#include "toile/tools/canvas_pick.h"

namespace toile {
namespace {

/// Lines in an object's own frame.
struct Pen {
    std::vector<Polyline>& lines;
    ObjectId object;
    Affine world_from_object;
    Vec4 colour;

    void draw(std::vector<Vec3> points, bool closed = false) const {
        std::ranges::for_each(points, [&](Vec3& point) { point = world_from_object * point; });
        lines.push_back({object, std::move(points), closed, colour, 1.5F});
    }

    void ring(const Vec3& centre, const Vec3& axis, float radius) const {
        constexpr int segments = 24;
        std::vector<Vec3> points(segments);
        for (int k = 0; k < segments; ++k) {
            points[k] = centre + turn(2 * pi * static_cast<float>(k) / segments, axis) * axis.unitOrthogonal() * radius;
        }
        draw(std::move(points), true);
    }

    /// Returns its corners.
    [[nodiscard]] std::vector<Vec3> rectangle(const Vec2& half, float z) const {
        std::vector<Vec3> corners{
            {-half.x(), -half.y(), z}, {half.x(), -half.y(), z}, {half.x(), half.y(), z}, {-half.x(), half.y(), z}};
        draw(corners, true);
        return corners;
    }
};

void draw_camera(const Pen& pen, const Camera& camera) {
    const float spread = std::tan(camera.field_of_view / 2);
    const float depth = std::min(0.45F, 0.15F / spread);
    const Vec2 half = Vec2(film_aspect, 1) * spread * depth;
    for (const Vec3& corner : pen.rectangle(half, -depth)) {
        // A line from the very eye has no place in that eye's picture.
        pen.draw({0.02F * corner, corner});
    }
    const float base = 1.15F * half.y();
    pen.draw({{-half.y() / 2, base, -depth}, {half.y() / 2, base, -depth}, {0, base + half.y() / 2, -depth}}, true);
}

void draw_light(const Pen& pen, const Light& light) {
    constexpr float bulb = 0.06F;
    constexpr float reach = 0.45F;
    for (int axis = 0; axis < 3; ++axis) {
        pen.ring(Vec3::Zero(), Vec3::Unit(axis), bulb);
    }
    for (int k = 0; k < 4; ++k) {
        const Vec3 side = turn(pi / 2 * static_cast<float>(k), Vec3::UnitZ()) * Vec3::UnitX();
        if (light.type == LightType::sun) {
            pen.draw({bulb * side, bulb * side - reach * Vec3::UnitZ()});
        } else if (light.type == LightType::spot) {
            const Vec3 edge = std::sin(light.outer_angle()) * side - std::cos(light.outer_angle()) * Vec3::UnitZ();
            pen.draw({bulb * edge, reach * edge});
        }
    }
    if (light.type == LightType::spot) {
        pen.ring({0, 0, -reach * std::cos(light.outer_angle())}, Vec3::UnitZ(), reach * std::sin(light.outer_angle()));
    } else if (light.type == LightType::area) {
        std::ignore = pen.rectangle(light.size / 2, 0);
        pen.draw({-bulb * Vec3::UnitZ(), -reach * Vec3::UnitZ()});
    }
}

Camera widened(Camera camera, float factor) {
    camera.field_of_view = std::clamp(2 * std::atan(std::tan(camera.field_of_view / 2) * factor), 0.001F, 3.0F);
    return camera;
}

}  // namespace

bool has_place(const Object& object) {
    constexpr std::array<std::string_view, 11> placed{"body",  "camera", "canvas", "character", "cloth", "crowd",
                                                      "group", "light",  "motion", "prop",      "scan"};
    return object.kind() == "goal" ||
           (std::ranges::count(placed, object.kind()) > 0 && object.part->dependencies().empty());
}

std::vector<Polyline> stage_lines(const Frame& frame) {
    std::vector<Polyline> lines;
    for (const PlacedCamera& placed : frame.cameras) {
        const Vec4 colour = frame.camera == placed.camera ? Vec4(0.3F, 0.65F, 1, 1) : Vec4(0.55F, 0.58F, 0.63F, 1);
        draw_camera({lines, placed.object, placed.camera.world_from_view(), colour}, placed.camera);
    }
    for (const PlacedLight& placed : frame.lights) {
        draw_light({lines, placed.object, placed.world_from_light, {0.9F, 0.75F, 0.3F, 1}}, *placed.light);
    }
    return lines;
}

std::optional<SurfaceHit> pick_object(const Frame& frame, const Pointer& pointer) {
    std::optional<SurfaceHit> surface = pick_surface(frame, pointer.ray());
    for (const Polyline& line : stage_lines(frame)) {
        const bool is_looked_through = std::ranges::any_of(frame.cameras, [&](const PlacedCamera& placed) {
            return placed.object == line.object && placed.camera.eye == pointer.view.camera.eye;
        });
        if (const auto hit = is_looked_through ? std::nullopt : pick_line(line, pointer, surface)) {
            return SurfaceHit{.object = line.object, .position = hit->position};
        }
    }
    const auto drawn = pick_canvas(frame, pointer, {.cover = surface});
    // What is drawn on a skin moves only with that.
    if (drawn && !find_canvas(frame, drawn->canvas)->shown->on_skin) {
        return SurfaceHit{.object = drawn->canvas, .position = drawn->position};
    }
    return surface;
}

Eigen::AlignedBox2f film_frame(PixelSize size) {
    const Vec2 whole(size.width, size.height);
    const Vec2 frame = Vec2(film_aspect, 1) * 0.92F * std::min(whole.y(), whole.x() / film_aspect);
    return {(whole - frame) / 2, (whole + frame) / 2};
}

Camera view_through(Camera camera, PixelSize size) {
    // Orbiting expects the usual hint wherever the horizon is level.
    const Mat3 axes = camera.world_from_view().linear();
    camera.up = std::abs(axes(1, 0)) < 1e-5F && axes(1, 1) > 0.01F ? Vec3::UnitY() : camera.up;
    return widened(camera, static_cast<float>(size.height) / film_frame(size).sizes().y());
}

Camera camera_for(const View& view) {
    return widened(view.camera, film_frame(view.size).sizes().y() / static_cast<float>(view.size.height));
}

Vec3 free_floor(const Frame& frame, const View& view, float width) {
    std::vector<Box> taken;
    for (const Drawable& drawable : frame.drawables) {
        // A floor leaves the room above it free.
        if (const Box box = bounds(drawable.world_positions()); box.max().y() > 0.01F) {
            taken.push_back(box);
        }
    }
    const Vec3 level(1, 0, 1);
    Vec3 middle = (view.camera.target.cwiseProduct(level) * 10).array().round() / 10;
    const Vec3 right = view.camera.world_from_view().linear().col(0);
    const Vec3 across = std::abs(right.x()) >= std::abs(right.z()) ? Vec3::UnitX() : Vec3::UnitZ();
    const Vec3 reach = level * (width / 2 + 0.05F);
    for (int tried = 0; tried < 200; ++tried) {
        const int steps = (tried + 1) / 2 * (tried % 2 == 1 ? 1 : -1);
        Vec3 place = middle + across * 0.1F * static_cast<float>(steps);
        const Box room(place - reach, place + reach + Vec3(0, width, 0));
        if (std::ranges::none_of(taken, [&](const Box& box) { return box.intersects(room); })) {
            return place;
        }
    }
    return middle;
}

}  // namespace toile
