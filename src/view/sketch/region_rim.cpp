#include "sketch/region_rim.h"

namespace toile::gl {
namespace {

/// The sides that only one triangle has, with that on their left.
std::vector<std::array<Index, 2>> outer_sides(std::span<const Triangle> triangles) {
    std::vector<std::array<Index, 2>> sides;
    for (const auto& [a, b, c] : triangles) {
        sides.insert(sides.end(), {{a, b}, {b, c}, {c, a}});
    }
    std::ranges::sort(sides);
    std::vector<std::array<Index, 2>> outer;
    std::ranges::copy_if(sides, std::back_inserter(outer), [&](const std::array<Index, 2>& side) {
        return !std::ranges::binary_search(sides, std::array{side[1], side[0]});
    });
    return outer;
}

}  // namespace

float add_rim(const Piece& region, sketch::Strips& rim) {
    Vec3 doubled_area = Vec3::Zero();
    for (const auto& [a, b, c] : region.triangles) {
        const Vec3& apex = region.corner(a).position;
        doubled_area += (region.corner(b).position - apex).cross(region.corner(c).position - apex);
    }
    const auto sides = outer_sides(region.triangles);
    float perimeter = 0;
    for (const auto& [from, to] : sides) {
        perimeter += (region.corner(to).position - region.corner(from).position).norm();
    }
    const float thickness = doubled_area.norm() / perimeter;
    for (const auto& [from, to] : sides) {
        const Vec3 along = region.corner(to).position - region.corner(from).position;
        const Vec3 outward = thickness / 2 * along.cross(doubled_area).stableNormalized();
        const auto first = static_cast<Index>(rim.vertices.size());
        for (const Index end : {from, to}) {
            const sketch::StripVertex& vertex = region.corner(end);
            rim.vertices.push_back({vertex.position, -outward, {0, -1}, vertex.opacity});
            rim.vertices.push_back({vertex.position, outward, {0, 1}, vertex.opacity});
        }
        rim.triangles.insert(rim.triangles.end(), {{first, first + 1, first + 3}, {first, first + 3, first + 2}});
    }
    return thickness;
}

}  // namespace toile::gl
