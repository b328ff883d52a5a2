#include "bind/solid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "toile/core/error.h"

namespace toile::bind {
namespace {

/// Twice the area, along the normal.
Vec3 area_vector(const Triangle& triangle, std::span<const Vec3> places) {
    return (places[triangle[1]] - places[triangle[0]]).cross(places[triangle[2]] - places[triangle[0]]);
}

std::vector<Triangle> distinct_triangles(const Figure& figure, const SkinGraph& graph) {
    std::vector<std::pair<Triangle, Triangle>> keyed;
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        for (Triangle triangle : triangulate(*figure.surfaces[s].mesh.topology)) {
            std::ranges::transform(triangle, triangle.begin(), [&](Index v) { return graph.nodes[s][v]; });
            Triangle key = triangle;
            std::ranges::sort(key);
            if (key[0] != key[1] && key[1] != key[2]) {
                keyed.emplace_back(key, triangle);
            }
        }
    }
    std::ranges::sort(keyed);
    keyed.erase(std::ranges::unique(keyed, {}, &std::pair<Triangle, Triangle>::first).begin(), keyed.end());
    std::vector<Triangle> triangles(keyed.size());
    std::ranges::transform(keyed, triangles.begin(), &std::pair<Triangle, Triangle>::second);
    return triangles;
}

struct Across {
    int triangle = -1;  ///< -1 unless just two triangles meet at the edge
    bool agrees = true;
};

std::vector<std::array<Across, 3>> neighbours_of(const std::vector<Triangle>& triangles) {
    std::vector<std::tuple<std::pair<Index, Index>, int, int>> edges;
    for (int t = 0; t < std::ssize(triangles); ++t) {
        for (int k = 0; k < 3; ++k) {
            edges.emplace_back(std::minmax(triangles[t][k], triangles[t][(k + 1) % 3]), t, k);
        }
    }
    std::ranges::sort(edges);
    std::vector<std::array<Across, 3>> neighbours(triangles.size());
    for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
        const auto& [edge, t, k] = edges[first];
        while (end < edges.size() && std::get<0>(edges[end]) == edge) {
            ++end;
        }
        if (end - first == 2) {
            const auto& [same, other, other_k] = edges[first + 1];
            const bool agrees = triangles[t][k] != triangles[other][other_k];
            neighbours[t][k] = {other, agrees};
            neighbours[other][other_k] = {t, agrees};
        }
    }
    return neighbours;
}

/// Winds each connected patch one way: so that it holds a positive volume or, if it is too flat to tell, as most of it
/// was wound already.
std::vector<Triangle> wound_outwards(std::vector<Triangle> triangles, std::span<const Vec3> places) {
    const auto neighbours = neighbours_of(triangles);
    std::vector<float> signs(triangles.size(), 0);
    for (int seed = 0; seed < std::ssize(triangles); ++seed) {
        if (signs[seed] != 0) {
            continue;
        }
        signs[seed] = 1;
        std::vector<int> patch{seed};
        bool closed = true;
        double area = 0;
        double as_written = 0;
        Eigen::Vector3d centre = Eigen::Vector3d::Zero();
        for (std::size_t i = 0; i < patch.size(); ++i) {
            const int t = patch[i];
            for (const auto& [other, agrees] : neighbours[t]) {
                closed = closed && other >= 0;
                if (other >= 0 && signs[other] == 0) {
                    signs[other] = agrees ? signs[t] : -signs[t];
                    patch.push_back(other);
                }
            }
            const double own = area_vector(triangles[t], places).norm() / 2;
            area += own;
            as_written += signs[t] * own;
            centre += own * places[triangles[t][0]].cast<double>();
        }
        double volume = 0;
        for (const int t : patch) {
            const Vec3 from_centre = places[triangles[t][0]] - (centre / area).cast<float>();
            volume += signs[t] * area_vector(triangles[t], places).dot(from_centre) / 6;
        }
        const double evidence = closed || std::abs(volume) > 0.003 * std::pow(area, 1.5) ? volume : as_written;
        for (const int t : patch) {
            if (signs[t] * evidence < 0) {
                std::swap(triangles[t][1], triangles[t][2]);
            }
        }
    }
    return triangles;
}

Solid whole_solid(const Figure& figure) {
    const auto graph = skin_graph(figure);
    return {graph, wound_outwards(distinct_triangles(figure, *graph), graph->places)};
}

}  // namespace

Solid::Solid(const Figure& figure) : Solid(whole_solid(figure)) {
    if (std::ranges::all_of(face_normals, [](const Vec3& normal) { return normal.isZero(); })) {
        throw Error("there is no face with an area");
    }
}

Solid::Solid(std::shared_ptr<const SkinGraph> nodes, std::vector<Triangle> faces)
    : graph(std::move(nodes)),
      triangles(std::move(faces)),
      tree(graph->places, triangles),
      normals(graph->size(), Vec3::Zero()),
      areas(graph->size(), 0) {
    for (const Triangle& triangle : triangles) {
        const Vec3 area = area_vector(triangle, graph->places);
        face_normals.push_back(area.stableNormalized());
        for (int k = 0; k < 3; ++k) {
            const Vec3& corner = place(triangle[k]);
            const Vec3 next = place(triangle[(k + 1) % 3]) - corner;
            const Vec3 last = place(triangle[(k + 2) % 3]) - corner;
            normals[triangle[k]] += std::atan2(area.norm(), next.dot(last)) * face_normals.back();
            areas[triangle[k]] += std::max(area.norm(), 1e-6F * next.squaredNorm()) / 6;
            box.extend(corner);
        }
    }
    for (Vec3& normal : normals) {
        normal.normalize();
    }
    size = box.isEmpty() ? 0 : box.diagonal().norm();
}

std::vector<Crossing> Solid::crossings(const Ray& ray, float reach) const {
    std::vector<Crossing> found;
    for (const TrianglePoint& hit : tree.all_hits(ray, reach)) {
        const Crossing next{hit.distance, face_normals[hit.triangle].dot(ray.direction) > 0 ? 1 : -1,
                            shell_of(hit.triangle)};
        const auto through_same_edge = [&](const Crossing& known) {
            return known.shell == next.shell && known.outwards == next.outwards &&
                   next.distance - known.distance < 1e-6F * size;
        };
        if (std::ranges::none_of(found, through_same_edge)) {
            found.push_back(next);
        }
    }
    return found;
}

bool Solid::holds(const Vec3& point) const {
    int winding = 0;
    for (const Vec3& direction : all_directions()) {
        for (const Crossing& crossing : crossings({point, direction})) {
            winding += crossing.outwards;
        }
    }
    return winding > 0.35 * std::ssize(all_directions()) || tree.nearest(point, 1e-3F * size);
}

std::optional<float> Solid::way_out(const Ray& ray) const {
    const std::vector<Crossing> all = crossings(ray);
    int depth = 0;
    for (const Crossing& crossing : all) {
        depth += crossing.outwards;
    }
    depth = std::max(depth, 1);
    for (const Crossing& crossing : all) {
        depth -= crossing.outwards;
        if (depth == 0) {
            return crossing.distance;
        }
    }
    return std::nullopt;
}

Vec3 Solid::medial_point(const Vec3& point, const Vec3& normal, Index shell) const {
    // The shrinking ball of Ma, Bae and Choi (2012). It stops where only a bump beside the point would shrink it more.
    float radius = size;
    for (int step = 0; step < 12; ++step) {
        const Vec3 centre = point - radius * normal;
        const auto touch = tree.nearest(centre, 0.97F * radius, [&](Index t) { return shell_of(t) == shell; });
        if (!touch) {
            break;
        }
        const Vec3 chord = point - touch->position;
        const float sine = chord.normalized().dot(normal);
        if (sine <= 0 || (sine < 0.3F && step > 0)) {
            break;
        }
        radius = chord.norm() / (2 * sine);
    }
    return radius < size ? Vec3(point - radius * normal) : point;
}

std::span<const Vec3> all_directions() {
    static const auto directions = [] {
        std::array<Vec3, 64> spiral;
        for (std::size_t i = 0; i < spiral.size(); ++i) {
            const float y = 1 - (2 * static_cast<float>(i) + 1) / spiral.size();
            const float angle = 2 * pi * std::numbers::phi_v<float> * static_cast<float>(i + 1);
            spiral[i] = {std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle)};
        }
        return spiral;
    }();
    return directions;
}

}  // namespace toile::bind
