#include "shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "toile/body/body.h"

namespace toile::testing {

float Capsule::distance(const Vec3& point) const {
    const float along =
        from == to ? 0 : std::clamp((point - from).dot(to - from) / (to - from).squaredNorm(), 0.0F, 1.0F);
    return (from + along * (to - from) - point).norm() - radius;
}

Surface skin_around(const std::vector<Capsule>& capsules, float spacing) {
    using Cell = Eigen::Vector3i;
    const auto nearest = [&](const Vec3& point) {
        return std::ranges::min(capsules, {}, [&](const Capsule& capsule) { return capsule.distance(point); });
    };
    const auto distance = [&](const Vec3& point) { return nearest(point).distance(point); };
    std::map<std::array<int, 3>, Index> numbers;
    std::vector<Vec3> positions;
    const auto vertex_in = [&](const Cell& cell) {
        const auto [known, added] = numbers.try_emplace({cell.x(), cell.y(), cell.z()}, positions.size());
        if (added) {
            const Vec3 centre = spacing * (cell.cast<float>() + Vec3::Constant(0.5F));
            Vec3 slope;
            for (int k = 0; k < 3; ++k) {
                slope[k] =
                    distance(centre + spacing / 2 * Vec3::Unit(k)) - distance(centre - spacing / 2 * Vec3::Unit(k));
            }
            positions.emplace_back(centre - 0.9F * distance(centre) * slope.normalized());
        }
        return known->second;
    };
    Box box;
    for (const auto& [from, to, radius] : capsules) {
        box.extend(Vec3(from.cwiseMin(to).array() - radius)).extend(Vec3(from.cwiseMax(to).array() + radius));
    }
    const Cell first = (box.min() / spacing).cast<int>().array() - 2;
    const Cell counts = (box.sizes() / spacing).cast<int>().array() + 5;
    Topology topology;
    for (int i = 0; i < counts.prod(); ++i) {
        const Cell at = first + Cell(i % counts.x(), i / counts.x() % counts.y(), i / counts.x() / counts.y());
        const float here = distance(spacing * at.cast<float>());
        for (int k = 0; k < 3 && std::abs(here) <= spacing; ++k) {
            if ((here < 0) != (distance(spacing * (at + Cell::Unit(k)).cast<float>()) < 0)) {
                const Cell u = Cell::Unit((k + (here < 0 ? 1 : 2)) % 3);
                const Cell v = Cell::Unit((k + (here < 0 ? 2 : 1)) % 3);
                topology.add_face(
                    std::array{vertex_in(at), vertex_in(at - u), vertex_in(at - u - v), vertex_in(at - v)});
            }
        }
    }
    return surface_of(topology, positions);
}

Surface surface_of(const Topology& topology, const std::vector<Vec3>& positions) {
    auto counted = std::make_shared<Topology>(topology);
    counted->vertex_count = static_cast<Index>(positions.size());
    return {.mesh = {counted, ChunkedArray<Vec3>(positions)}};
}

const Figure& average_skin() {
    static const Figure figure = skin_with("stature", 1.65);
    return figure;
}

Figure skin_with(const std::string& measurement, double value) {
    Figure figure = solve_body(default_template(), {.measurements = {{measurement, value}}}).figure;
    figure.surfaces.resize(1);
    return figure;
}

Vec3 place_of(const Figure& figure, const std::string& joint) {
    return joint_frames(*figure.skeleton, figure.bind_pose)[figure.skeleton->joint(joint)].translation();
}

float weight_below(const Figure& figure, const Influences& vertex, const std::string& joint) {
    float sum = 0;
    for (int i = 0; i < max_influences; ++i) {
        for (int j = vertex.joints[i]; j >= 0 && vertex.weights[i] > 0; j = figure.skeleton->joints[j].parent) {
            sum += figure.skeleton->joints[j].name == joint ? vertex.weights[i] : 0;
        }
    }
    return sum;
}

void for_each_vertex(const Figure& figure, const std::function<void(const Vec3&, const Influences&)>& visit) {
    for (const Surface& surface : figure.surfaces) {
        for (std::size_t v = 0; v < surface.mesh.positions.size(); ++v) {
            visit(surface.mesh.positions[v], surface.weights->at(v));
        }
    }
}

}  // namespace toile::testing
