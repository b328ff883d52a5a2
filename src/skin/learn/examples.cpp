#include "toile/skin/examples.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/welded_skin.h"
#include "toile/core/error.h"

namespace toile {
namespace {

/// An example's meshes, end to end.
struct Heap {
    /// Where one of them starts, and how much it holds.
    struct Run {
        std::size_t first_vertex = 0;
        std::size_t vertices = 0;
        std::size_t first_triangle = 0;
        std::size_t triangles = 0;
    };

    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<Run> runs;
    std::vector<std::pair<Vec2, Index>> uvs;  ///< by rising u

    explicit Heap(std::span<const Mesh> meshes) {
        for (const Mesh& mesh : meshes) {
            const Topology& topology = *mesh.topology;
            const auto first = static_cast<Index>(positions.size());
            runs.push_back({first, mesh.positions.size(), triangles.size(), topology.triangle_count()});
            std::ranges::copy(mesh.positions.to_vector(), std::back_inserter(positions));
            for (const auto& [a, b, c] : triangulate(topology)) {
                triangles.push_back({first + a, first + b, first + c});
            }
            for (std::size_t c = 0; c < topology.corner_uvs.size(); ++c) {
                if (topology.corner_uvs[c].allFinite()) {
                    uvs.emplace_back(topology.corner_uvs[c], first + topology.corner_vertices[c]);
                }
            }
        }
        std::ranges::stable_sort(uvs, {}, u_of);
    }

    static float u_of(const std::pair<Vec2, Index>& corner) { return corner.first.x(); }
};

std::vector<Vec3> by_vertices(const Heap& heap, const Mesh& mesh, const Heap::Run& run) {
    const std::size_t count = mesh.positions.size();
    if (run.vertices != count || run.first_vertex + count > heap.positions.size()) {
        return {};
    }
    const auto part = std::span(heap.positions).subspan(run.first_vertex, count);
    return {part.begin(), part.end()};
}

/// Programs split and weld seams in their own ways, but keep the order of faces.
std::vector<Vec3> by_faces(const Heap& heap, const Mesh& mesh, const Heap::Run& run) {
    const std::size_t count = mesh.topology->triangle_count();
    if (run.triangles != count || run.first_triangle + count > heap.triangles.size()) {
        return {};
    }
    const std::vector<Triangle> triangles = triangulate(*mesh.topology);
    std::vector<Vec3> found = mesh.positions.to_vector();
    for (std::size_t t = 0; t < count; ++t) {
        for (int c = 0; c < 3; ++c) {
            found[triangles[t][c]] = heap.positions[heap.triangles[run.first_triangle + t][c]];
        }
    }
    return found;
}

/// Nothing unless each vertex has a corner whose UVs belong to one place alone.
std::vector<Vec3> by_uvs(const Heap& heap, const Mesh& mesh) {
    constexpr float rounding = 2e-5F;
    const Topology& topology = *mesh.topology;
    std::vector<Vec3> found = mesh.positions.to_vector();
    std::vector<bool> known(found.size());
    for (std::size_t c = 0; c < topology.corner_uvs.size(); ++c) {
        const Vec2& uv = topology.corner_uvs[c];
        const Index vertex = topology.corner_vertices[c];
        const Vec3* place = nullptr;
        bool alone = !known[vertex];
        for (auto near = std::ranges::lower_bound(heap.uvs, uv.x() - rounding, {}, Heap::u_of);
             alone && near != heap.uvs.end() && near->first.x() <= uv.x() + rounding; ++near) {
            if (std::abs(near->first.y() - uv.y()) <= rounding) {
                alone = place == nullptr || *place == heap.positions[near->second];
                place = &heap.positions[near->second];
            }
        }
        if (alone && place != nullptr) {
            found[vertex] = *place;
            known[vertex] = true;
        }
    }
    const bool complete = std::ranges::all_of(topology.corner_vertices, [&](Index vertex) { return known[vertex]; });
    return complete ? found : std::vector<Vec3>();
}

/// How many times as long as at rest each edge is, in rising order.
std::vector<float> edge_ratios(const Topology& topology, std::span<const Vec3> rest, std::span<const Vec3> posed) {
    std::vector<float> ratios;
    for (const Triangle& triangle : posed.empty() ? std::vector<Triangle>() : triangulate(topology)) {
        for (int c = 0; c < 3; ++c) {
            const Index from = triangle[c];
            const Index to = triangle[(c + 1) % 3];
            if (const float length = (rest[to] - rest[from]).norm(); length > 0) {
                ratios.push_back((posed[to] - posed[from]).norm() / length);
            }
        }
    }
    std::ranges::sort(ratios);
    return ratios;
}

/// Posing leaves most edges about as long as they were; vertices in another order do not.
bool is_posed_copy(const Topology& topology, std::span<const Vec3> rest, std::span<const Vec3> posed) {
    const std::vector<float> ratios = edge_ratios(topology, rest, posed);
    const std::size_t sixth = ratios.size() / 6;
    return !ratios.empty() && ratios[ratios.size() - 1 - sixth] < 1.8F * ratios[sixth];
}

/// One mesh, turned right side out if it was not.
Mesh as_scan(Heap heap) {
    const Vec3 centre = bounds(heap.positions).center();
    double outwards = 0;
    double either_way = 0;
    for (const auto& [a, b, c] : heap.triangles) {
        const Vec3& corner = heap.positions[a];
        const float volume = (heap.positions[b] - corner).cross(heap.positions[c] - corner).dot(corner - centre);
        outwards += volume;
        either_way += std::abs(volume);
    }
    Topology topology{.vertex_count = static_cast<Index>(heap.positions.size())};
    for (Triangle& triangle : heap.triangles) {
        if (outwards < -0.1 * either_way) {
            std::swap(triangle[1], triangle[2]);
        }
        topology.add_face(triangle);
    }
    return {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(heap.positions)};
}

}  // namespace

Example make_example(const Figure& figure, std::string name, std::span<const Mesh> meshes) {
    Heap heap(meshes);
    if (heap.triangles.empty()) {
        throw Error("it has no faces", name);
    }
    if (!std::ranges::all_of(heap.positions, [](const Vec3& position) { return position.allFinite(); })) {
        throw Error("a coordinate is not a number", name);
    }
    Example example{.name = std::move(name)};
    Heap::Run own;
    for (const Surface& surface : figure.surfaces) {
        const Mesh& mesh = surface.mesh;
        const std::vector<Vec3> rest = skinned_positions(figure, surface, rest_pose(*figure.skeleton));
        std::vector<Vec3>& found = example.vertices.emplace_back();
        const auto takes = [&](std::vector<Vec3> candidate) {
            found = is_posed_copy(*mesh.topology, rest, candidate) ? std::move(candidate) : std::vector<Vec3>();
            return !found.empty();
        };
        const auto lies_in = [&](const Heap::Run& run) {
            return takes(by_vertices(heap, mesh, run)) || takes(by_faces(heap, mesh, run));
        };
        own = {own.first_vertex + own.vertices, rest.size(), own.first_triangle + own.triangles,
               mesh.topology->triangle_count()};
        // A mesh of its own; else where it would be if the file held the figure's surfaces in order, but cut otherwise.
        if (const auto run = std::ranges::find_if(heap.runs, lies_in); run != heap.runs.end()) {
            heap.runs.erase(run);
        } else if (!lies_in(own)) {
            takes(by_uvs(heap, mesh));
        }
    }
    if (std::ranges::all_of(example.vertices, [](const auto& vertices) { return vertices.empty(); })) {
        example.scan = as_scan(std::move(heap));
    }
    return example;
}

float relative_scale(const Figure& figure, const Example& example) {
    if (example.is_scan()) {
        return bounds(example.scan.positions.to_vector()).diagonal().norm() / figure_size(figure);
    }
    const auto largest = std::ranges::max_element(example.vertices, {}, &std::vector<Vec3>::size);
    const Surface& surface = figure.surfaces[largest - example.vertices.begin()];
    const std::vector<float> ratios =
        edge_ratios(*surface.mesh.topology, skinned_positions(figure, surface, rest_pose(*figure.skeleton)), *largest);
    return ratios[ratios.size() / 2];
}

float figure_size(const Figure& figure) {
    Box box;
    for (const Surface& surface : figure.surfaces) {
        box.extend(bounds(skinned_positions(figure, surface, rest_pose(*figure.skeleton))));
    }
    return box.isEmpty() ? 0 : box.diagonal().norm();
}

}  // namespace toile
