#include "pen/between.h"

namespace toile::sketch {

Point point_between(const Point& from, const Point& to, float share, const Facets* facets) {
    Point point = mixed(from, to, share);
    point.spot.facet = to.spot.facet;
    if (facets == nullptr || from.spot.facet == to.spot.facet) {
        return point;
    }
    const Triangle& corners = facets->triangles()[to.spot.facet];
    const auto from_first = [&](const Vec3& place) -> Eigen::Vector3d {
        return (place - facets->positions()[corners[0]]).cast<double>();
    };
    const Eigen::Vector3d second = from_first(facets->positions()[corners[1]]);
    const Eigen::Vector3d third = from_first(facets->positions()[corners[2]]);
    const Eigen::Vector3d start = from_first(facets->position(from.spot));
    const Eigen::Vector3d normal = second.cross(third);
    point.spot = to.spot;
    if (const double squared = normal.squaredNorm(); squared > 0) {
        const double u = std::clamp(start.cross(third).dot(normal) / squared, 0.0, 1.0);
        const double v = std::clamp(second.cross(start).dot(normal) / squared, 0.0, 1 - u);
        point.spot.at = share * to.spot.at + (1 - share) * Eigen::Vector3d(u, v, 0).cast<float>();
    }
    return point;
}

std::vector<double> lengths_along(std::span<const Point> run, const Facets* facets) {
    std::vector<double> lengths(run.size());
    for (std::size_t index = 1; index < run.size(); ++index) {
        lengths[index] = lengths[index - 1] +
                         (position_on(facets, run[index].spot) - position_on(facets, run[index - 1].spot)).norm();
    }
    return lengths;
}

Point point_along(std::span<const Point> run, std::span<const double> lengths, double way, const Facets* facets) {
    const std::size_t next = std::ranges::upper_bound(lengths, way) - lengths.begin();
    if (next == 0 || next == run.size()) {
        return next == 0 ? run.front() : run.back();
    }
    const double share = (way - lengths[next - 1]) / (lengths[next] - lengths[next - 1]);
    return point_between(run[next - 1], run[next], static_cast<float>(share), facets);
}

}  // namespace toile::sketch
