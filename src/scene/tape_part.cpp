#include "toile/scene/tape_part.h"

#include <fmt/format.h>

#include "make_kind.h"
#include "toile/scene/body_part.h"

namespace toile {

const Kind& TapePart::kind() const {
    static const Kind users_tape = make_kind<TapePart>("tape");
    return users_tape;
}

void TapePart::check(const Scene& scene) const {
    if (!scene.at(body).as<BodyPart>()) {
        throw Error(fmt::format("'{}' is not a body, so no tape can lie on it", scene.at(body).name));
    }
}

Value TapePart::solver_inputs() const {
    return to_value(tape);
}

std::shared_ptr<const void> TapePart::solve(const Scene& scene, const Progress& /*progress*/) const {
    const Mesh& skin = solved_body(scene.at(body)).figure.surfaces.front().mesh;
    try {
        return std::make_shared<const TapeReading>(read_tape(tape, skin));
    } catch (const Error&) {
        // A tape that cannot lie on a new shape must not forbid that shape.
        return std::make_shared<const TapeReading>();
    }
}

void TapePart::evaluate(const Placement& placement, Frame& frame) const {
    const TapeReading* reading = placement.object.solution<TapePart>();
    if (reading != nullptr && !reading->path.empty()) {
        Polyline line = tape_line(frame, body, *reading);
        line.object = placement.object.id;
        line.colour = Vec4(0.25F, 0.80F, 0.95F, 1);
        frame.lines.push_back(std::move(line));
    }
}

Polyline tape_line(const Frame& frame, ObjectId body, const TapeReading& reading) {
    Polyline line{.object = body, .closed = reading.closed, .colour = Vec4(1, 0.80F, 0.20F, 1), .width = 2.5F};
    line.on_top = reading.path.size() == 2;  // heights and widths run through the body
    const auto skin = std::ranges::find(frame.drawables, body, &Drawable::object);
    if (skin == frame.drawables.end()) {
        return line;
    }
    for (const TapePoint& point : reading.path) {
        Vec3 position = point.position;
        if (point.vertex < skin->surface.mesh.positions.size()) {
            position = vertex_matrix(skin->surface, skin->deformation, point.vertex) *
                       (position + vertex_offset(skin->deformation, point.vertex));
        }
        line.points.push_back(skin->world_from_model * position);
    }
    return line;
}

void add_tape_lines(const Scene& scene, std::span<const std::string> names, Frame& frame) {
    for (const Object* body : scene.all<BodyPart>()) {
        if (!body->solved.solution) {
            continue;
        }
        const auto& readings = solved_body(*body).readings;
        for (const auto& [name, reading] : readings) {
            // A name with no side stands for the tapes of both sides.
            const MeasurementInfo* info = find_measurement(name);
            const bool named = names.empty() || std::ranges::count(names, name) > 0 ||
                               (info != nullptr && std::ranges::count(names, info->name) > 0);
            if (named && !readings.contains("l_" + name)) {
                Polyline line = tape_line(frame, body->id, reading);
                if (!line.points.empty()) {
                    frame.lines.push_back(std::move(line));
                }
            }
        }
    }
}

}  // namespace toile
