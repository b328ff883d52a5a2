#include "toile/body/tape.h"

#include <fmt/format.h>

#include "measure/taut.h"
#include "toile/core/error.h"

namespace toile {
namespace {

constexpr std::size_t most_points = 64;

/// The shorter way along a closed contour between its points nearest to `start` and to `end`.
Section shorter_arc(const Section& contour, const Vec3& start, const Vec3& end) {
    const auto nearest = [&](const Vec3& place) {
        const auto distance = [&](const SectionPoint& point) { return (point.position - place).norm(); };
        return std::ranges::min_element(contour, {}, distance) - contour.begin();
    };
    const auto [first, last] = std::minmax({nearest(start), nearest(end)});
    const Section inner(contour.begin() + first, contour.begin() + last + 1);
    Section outer(contour.begin() + last, contour.end());
    outer.insert(outer.end(), contour.begin(), contour.begin() + first + 1);
    return path_length(inner, false) <= path_length(outer, false) ? inner : outer;
}

TapeReading around(const Section& pins, const Topology& topology, std::span<const Vec3> positions) {
    Plane plane{pins[0].position, Vec3::UnitY()};
    if (pins.size() == 3) {
        plane.normal = (pins[1].position - plane.point).cross(pins[2].position - plane.point);
        if (plane.normal.norm() < 1e-7F) {
            throw Error("the three points of a girth lie on one line; move one of them");
        }
        plane.normal.normalize();
    }
    const Section contour = nearest_contour(topology, positions, plane, plane.point);
    if (contour.size() < 3) {
        throw Error("no tape lies around the body at that point");
    }
    return taut_loop(contour, plane.normal);
}

Vec3 face_normal(const Topology& topology, std::span<const Vec3> positions, const SurfacePoint& point) {
    const auto face = topology.face(point.face);
    return (positions[face[2]] - positions[face[0]]).cross(positions[face.back()] - positions[face[1]]).normalized();
}

/// Each stretch lies in the plane through its ends that stands upright on the skin.
TapeReading along(const Tape& tape, const Section& pins, const Topology& topology, std::span<const Vec3> positions) {
    Section path{pins.front()};
    for (std::size_t i = 1; i < pins.size(); ++i) {
        const SectionPoint& start = pins[i - 1];
        const SectionPoint& end = pins[i];
        const Vec3 chord = (end.position - start.position).normalized();
        if (chord.isZero()) {
            continue;
        }
        Vec3 outward =
            face_normal(topology, positions, tape.points[i - 1]) + face_normal(topology, positions, tape.points[i]);
        outward -= chord * chord.dot(outward);
        outward = outward.norm() > 1e-3F ? outward.normalized() : chord.unitOrthogonal();
        const Section contour =
            nearest_contour(topology, positions, {start.position, chord.cross(outward)}, start.position);
        Section arc = contour.empty() ? contour : shorter_arc(contour, start.position, end.position);
        arc = taut_arc(std::move(arc), start, end, outward);
        path.insert(path.end(), arc.begin() + 1, arc.end());
    }
    return open_tape(std::move(path));
}

}  // namespace

TapeReading taut_loop(const Section& section, const Vec3& normal) {
    Section hull = convex_hull(section, normal);
    const double length = path_length(hull, true);
    return {length, std::move(hull), true};
}

Section taut_arc(Section section, const SectionPoint& start, const SectionPoint& end, const Vec3& outward) {
    const Vec3 normal = outward.cross(end.position - start.position).normalized();
    const Vec3 up = (end.position - start.position).cross(normal).normalized();
    std::erase_if(section, [&](const SectionPoint& point) { return up.dot(point.position - start.position) < 1e-5F; });
    if (section.empty()) {
        return {start, end};
    }
    section.push_back(start);
    section.push_back(end);
    // About this normal the hull runs from the start over the top to the end, and straight back.
    Section hull = convex_hull(section, normal);
    const auto distance = [&](const SectionPoint& point) { return (point.position - start.position).squaredNorm(); };
    std::ranges::rotate(hull, std::ranges::min_element(hull, {}, distance));
    return hull;
}

TapeReading open_tape(Section path) {
    const double length = path_length(path, false);
    return {length, std::move(path), false};
}

TapeReading plumb_line(const SectionPoint& top, float level) {
    return open_tape({top, {Vec3(top.position.x(), level, top.position.z()), top.vertex}});
}

void Tape::validate() const {
    const std::size_t count = points.size();
    const std::array suits{count == 1 || count == 3, count >= 2 && count <= most_points, count == 2, count == 1};
    const std::array needs{"one point or three", "from 2 to 64 points", "two points", "one point"};
    const auto index = static_cast<std::size_t>(kind);
    if (!suits.at(index)) {
        throw Error(fmt::format("a tape of the kind '{}' takes {}, not {}", enum_names(kind).at(index), needs.at(index),
                                count));
    }
}

TapeReading read_tape(const Tape& tape, const Mesh& skin) {
    tape.validate();
    Section pins;
    for (const SurfacePoint& point : tape.points) {
        pins.push_back({position_of(skin, point), nearest_corner(*skin.topology, point)});
    }
    switch (tape.kind) {
        case TapeKind::girth:
            return around(pins, *skin.topology, skin.positions.to_vector());
        case TapeKind::along:
            return along(tape, pins, *skin.topology, skin.positions.to_vector());
        case TapeKind::height:
            return plumb_line(pins.front());
        case TapeKind::straight:
            break;
    }
    return open_tape(pins);
}

}  // namespace toile
