#include "sketch/canvases.h"

#include <fmt/format.h>

#include "lookup.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/sketch/stretch.h"

namespace toile {
namespace {

/// It is 1 for a line that does not lie on the facets, which the scene will refuse.
float stretch_of(std::span<const sketch::Point> line, const sketch::Shown& shown) {
    const auto is_on = [&](const sketch::Point& point) { return point.spot.facet < shown.rest->triangles().size(); };
    return shown.on_skin && std::ranges::all_of(line, is_on) ? stretch_under(line, *shown.rest, *shown.posed) : 1;
}

}  // namespace

const Object& canvas_for(const Scene& scene, const Value& name_or_id) {
    if (name_or_id.is_null()) {
        const auto canvases = scene.all<CanvasPart>();
        if (canvases.empty()) {
            throw Error("the scene has no canvas: add one first");
        }
        return *canvases.front();
    }
    const Object& object = object_for(scene, name_or_id);
    if (!object.as<CanvasPart>()) {
        throw Error(fmt::format("'{}' is a {}, not a canvas", object.name, object.kind()));
    }
    return object;
}

void check_holds_regions(const CanvasPart& canvas) {
    if (canvas.mesh) {
        throw Error("only a flat canvas can hold a filled area; on this one, paint it with a wide brush");
    }
}

Frame evaluate_all(const Scene& scene, std::optional<double> time) {
    if (std::ranges::all_of(scene.objects(), [](const auto& object) { return object->visible; })) {
        return evaluate(scene, time);
    }
    std::vector<Object> objects;
    for (const auto& object : scene.objects()) {
        objects.emplace_back(*object).visible = true;
    }
    return evaluate({scene.settings, std::move(objects), scene.next_id()}, time);
}

PlacedCanvas placed_canvas(const Scene& scene, const Object& canvas, std::optional<double> time) {
    Frame frame;
    if (canvas.as<CanvasPart>()->host == 0) {
        const Object keyed = object_at(scene, canvas.id, time);
        keyed.part->evaluate({scene, keyed, time, world_from_object(scene, canvas.id, time)}, frame);
    } else {
        frame = evaluate_all(scene, time);
    }
    const PlacedCanvas* placed = find_canvas(frame, canvas.id);
    if (placed == nullptr) {
        throw Error(fmt::format("the surface on which '{}' lies is not there to draw on", canvas.name));
    }
    return *placed;
}

std::shared_ptr<const sketch::Facets> facets_of(const Scene& scene, const Object& canvas, std::optional<double> time) {
    const CanvasPart& part = *canvas.as<CanvasPart>();
    return part.host != 0 ? placed_canvas(scene, canvas, time).shown->posed : rest_facets(part);
}

sketch::Stroke with_seen_widths(const sketch::StrokeView& stored, const sketch::Shown& shown) {
    sketch::Stroke seen(stored);
    const float stretch = stretch_of(stored.points, shown);
    for (sketch::Point& point : seen.points) {
        point.width *= stretch;
    }
    return seen;
}

void store_seen_widths(std::span<sketch::Point> line, const sketch::Shown& shown) {
    const float stretch = stretch_of(line, shown);
    for (sketch::Point& point : line) {
        point.width /= stretch;
    }
}

Quat facing(const Vec3& normal, const Vec3& up) {
    if (normal.isZero(1e-12F)) {
        throw Error("a direction cannot be [0, 0, 0]");
    }
    const Camera before{.eye = normal.stableNormalized(), .target = Vec3::Zero(), .up = up.stableNormalized()};
    return Quat(before.world_from_view().linear()).normalized();
}

std::vector<Vec3> read_points(const Value& list, std::string_view name, std::size_t numbers) {
    const auto point_of = [](std::span<const Value> coordinates) {
        if (coordinates.size() < 2 || coordinates.size() > 3) {
            throw Error("a point is [x, y] or [x, y, z]");
        }
        Vec3 point = Vec3::Zero();
        for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
            read_value(coordinates[axis], point[static_cast<Eigen::Index>(axis)], place_parameter({}, {}));
        }
        return point;
    };
    try {
        const std::span<const Value> items = list.list();
        const std::size_t step = items.empty() || items.front().is<Value::List>() ? 1 : numbers;
        if (items.size() % step != 0) {
            throw Error(fmt::format("each point takes {} numbers, and there are {}", step, items.size()));
        }
        if (items.empty() || items.size() / step > sketch::max_stroke_points) {
            throw Error(
                fmt::format("give from 1 to {} points, not {}", sketch::max_stroke_points, items.size() / step));
        }
        std::vector<Vec3> points;
        for (std::size_t first = 0; first < items.size(); first += step) {
            points.push_back(point_of(step == 1 ? std::span(items[first].list()) : items.subspan(first, step)));
        }
        return points;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.cause()));
    }
}

}  // namespace toile
