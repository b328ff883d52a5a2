#include "toile/sketch/stretch.h"

#include <cmath>

namespace toile::sketch {
namespace {

double area_under(std::span<const Point> line, const Facets& facets) {
    const std::span<const Vec3> at = facets.positions();
    double area = 0;
    for (const Point& point : line) {
        const auto& [a, b, c] = facets.triangles()[point.spot.facet];
        area += (at[b] - at[a]).cross(at[c] - at[a]).norm() / 2;
    }
    return area;
}

}  // namespace

float stretch_under(std::span<const Point> line, const Facets& rest, const Facets& posed) {
    const auto stretch = static_cast<float>(std::sqrt(area_under(line, posed) / area_under(line, rest)));
    return std::isnormal(stretch) ? stretch : 1;
}

}  // namespace toile::sketch
