#include <fmt/format.h>

#include "surface/convex.h"
#include "toile/core/error.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sketch {
namespace {

constexpr std::size_t most_sheets = 100;
/// A sheet that falls short of another by this share of its size is made to reach it.
constexpr float short_of = 0.1F;
/// Of the size of all the sheets together.
constexpr float rounding = 1e-4F;

using Polygon = std::vector<Vec3>;

float height_over(const Plane& plane, const Vec3& point) {
    return plane.normal.dot(point - plane.point);
}

/// What lies on the side of a plane that it faces.
Polygon part_above(const Polygon& polygon, const Plane& plane, float reach) {
    Polygon kept;
    bool is_above = false;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
        const Vec3& next = polygon[(k + 1) % polygon.size()];
        const float here = height_over(plane, polygon[k]);
        const float there = height_over(plane, next);
        is_above = is_above || here > reach;
        if (here >= -reach) {
            kept.push_back(polygon[k]);
        }
        if (std::min(here, there) < -reach && std::max(here, there) > reach) {
            kept.push_back(polygon[k] + here / (here - there) * (next - polygon[k]));
        }
    }
    return is_above ? kept : Polygon();
}

/// Another sheet that a sheet meets.
struct Meeting {
    Plane plane;  ///< faces the sheet's middle
    bool ends;    ///< whether the sheet stops there, and does not just go on under it or through it
};

std::optional<Meeting> meeting_of(const PlacedSheet& sheet, const PlacedSheet& other, float reach) {
    const auto grown = [](const PlacedSheet& one) {
        return corners_of({one.world_from_canvas, one.size * (1 + 2 * short_of)});
    };
    const std::array corners = grown(sheet);
    const std::array others = grown(other);
    const Plane own = plane_of(corners);
    Plane plane = plane_of(others);
    const std::optional<Ray> line = common_line(own, plane);
    if (!line) {
        return std::nullopt;
    }
    const auto chord = chord_of(corners, plane, *line, reach);
    const auto shared = chord.intersection(chord_of(others, own, *line, reach));
    if (shared.isEmpty() || shared.sizes()[0] <= reach) {
        return std::nullopt;
    }
    const float middle = height_over(plane, sheet.world_from_canvas.translation());
    const float farthest =
        std::max(std::abs(height_over(plane, corners[0]) - middle), std::abs(height_over(plane, corners[1]) - middle));
    plane.normal *= middle < 0 ? -1 : 1;
    return Meeting{plane, std::abs(middle) > 0.1F * farthest && shared.sizes()[0] > 0.6F * chord.sizes()[0]};
}

/// The sheet, with each side that stops just short of another sheet moved out beyond that.
Polygon reaching(const PlacedSheet& sheet, std::span<const Meeting> meetings, float reach) {
    const std::array corners = corners_of(sheet);
    Polygon grown(corners.begin(), corners.end());
    for (int side = 0; side < 4; ++side) {
        const int next = (side + 1) % 4;
        const Vec3 out = short_of * (corners[side] - corners[(side + 3) % 4]);
        if (std::ranges::any_of(meetings, [&](const Meeting& meeting) {
                const auto heights = [&](const Vec3& shift) {
                    return std::max(height_over(meeting.plane, corners[side] + shift),
                                    height_over(meeting.plane, corners[next] + shift));
                };
                return meeting.ends && heights(Vec3::Zero()) > reach && heights(out) <= reach;
            })) {
            grown[side] += out;
            grown[next] += out;
        }
    }
    return grown;
}

std::vector<Polygon> faces_of(const PlacedSheet& sheet, std::span<const PlacedSheet> all, float reach) {
    std::vector<Meeting> meetings;
    for (const PlacedSheet& other : all) {
        if (const std::optional<Meeting> meeting = meeting_of(sheet, other, reach)) {
            meetings.push_back(*meeting);
        }
    }
    std::vector<Polygon> faces{reaching(sheet, meetings, reach)};
    for (const auto& [plane, ends] : meetings) {
        std::vector<Polygon> parts;
        for (const Polygon& face : faces) {
            parts.push_back(part_above(face, plane, reach));
            if (!ends) {
                parts.push_back(part_above(face, {plane.point, -plane.normal}, reach));
            }
        }
        std::erase_if(parts, [](const Polygon& part) { return part.size() < 3; });
        faces = std::move(parts);
    }
    return faces;
}

Index vertex_at(const Vec3& point, std::vector<Vec3>& positions, float reach) {
    const auto found =
        std::ranges::find_if(positions, [&](const Vec3& other) { return (other - point).norm() <= reach; });
    const auto index = static_cast<Index>(found - positions.begin());
    if (found == positions.end()) {
        positions.push_back(point);
    }
    return index;
}

/// With every vertex that lies on its sides, so that the faces on either side of a line have the same edges.
std::vector<Index> with_all_on_its_sides(std::span<const Index> face, std::span<const Vec3> positions, float reach) {
    std::vector<Index> rim;
    for (std::size_t k = 0; k < face.size(); ++k) {
        const Index next = face[(k + 1) % face.size()];
        const Vec3& from = positions[face[k]];
        std::vector<std::pair<float, Index>> on_side;
        for (Index vertex = 0; vertex < positions.size() && next != face[k]; ++vertex) {
            const float along = nearest_along(from, positions[next], positions[vertex]);
            if (vertex != next && (from + along * (positions[next] - from) - positions[vertex]).norm() <= reach) {
                on_side.emplace_back(along, vertex);
            }
        }
        std::ranges::sort(on_side);
        std::ranges::transform(on_side, std::back_inserter(rim), &std::pair<float, Index>::second);
    }
    return rim;
}

}  // namespace

Mesh joined_sheets(std::span<const PlacedSheet> sheets) {
    if (sheets.empty() || sheets.size() > most_sheets) {
        throw Error(fmt::format("from 1 to {} planes can be joined, not {}", most_sheets, sheets.size()));
    }
    Box box;
    std::ranges::for_each(sheets, [&](const PlacedSheet& sheet) { box.extend(bounds(corners_of(sheet))); });
    const float reach = rounding * box.sizes().maxCoeff();

    std::vector<Vec3> positions;
    std::vector<std::pair<const PlacedSheet*, std::vector<Index>>> faces;
    for (const PlacedSheet& sheet : sheets) {
        for (const Polygon& polygon : faces_of(sheet, sheets, reach)) {
            std::ranges::transform(polygon, std::back_inserter(faces.emplace_back(&sheet, std::vector<Index>()).second),
                                   [&](const Vec3& corner) { return vertex_at(corner, positions, 2 * reach); });
        }
        if (positions.size() > 50 * most_sheets) {
            throw Error("the planes cross one another too often to be joined");
        }
    }
    const std::size_t corner_count = positions.size();
    Topology topology;
    for (const auto& [sheet, face] : faces) {
        const Affine canvas_from_world = sheet->world_from_canvas.inverse();
        const Vec2 size = sheet->size;
        const auto add_face = [&](std::span<const Index> corners) {
            std::vector<Vec2> uvs;
            for (const Index corner : corners) {
                uvs.emplace_back((canvas_from_world * positions[corner]).head<2>().cwiseQuotient(size).array() + 0.5F);
            }
            topology.add_face(corners, uvs);
        };
        const std::vector<Index> rim = with_all_on_its_sides(face, std::span(positions).first(corner_count), reach);
        if (rim == face) {
            add_face(rim);
        } else if (rim.size() >= 3) {
            // A fan from a corner would have triangles of no area along the sides.
            Vec3 sum = Vec3::Zero();
            std::ranges::for_each(face, [&](Index corner) { sum += positions[corner]; });
            positions.emplace_back(sum / static_cast<float>(face.size()));
            for (std::size_t k = 0; k < rim.size(); ++k) {
                add_face(Triangle{static_cast<Index>(positions.size() - 1), rim[k], rim[(k + 1) % rim.size()]});
            }
        }
    }
    if (topology.face_count() == 0) {
        throw Error("the planes are too small, for how far apart they are, to be joined");
    }
    topology.vertex_count = static_cast<Index>(positions.size());
    return {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(positions)};
}

}  // namespace toile::sketch
