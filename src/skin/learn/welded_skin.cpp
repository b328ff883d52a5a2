#include "learn/welded_skin.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "toile/skin/skin_graph.h"

namespace toile {
namespace {

bool move_as_one(const Figure& figure, std::span<const Example> examples, WeldedSkin::Source a, WeldedSkin::Source b,
                 float tolerance) {
    const Surface& first = figure.surfaces[a.surface];
    const Surface& second = figure.surfaces[b.surface];
    const Influences& held = (*first.weights)[a.vertex];
    const auto parts = [&](const Example& example) {
        const auto& one = example.vertices[a.surface];
        const auto& other = example.vertices[b.surface];
        return !one.empty() && !other.empty() && (one[a.vertex] - other[b.vertex]).norm() > tolerance;
    };
    const auto same = [](const Affine& one, const Affine& other) { return one.matrix() == other.matrix(); };
    return (&first == &second ||
            std::ranges::equal(first.joint_from_bind.to_vector(), second.joint_from_bind.to_vector(), same)) &&
           std::abs((*second.weights)[b.vertex].weight_of(held.joints[0]) - held.weights[0]) < 0.01F &&
           std::ranges::none_of(examples, parts);
}

}  // namespace

WeldedSkin::WeldedSkin(const Figure& figure, std::span<const Index> surfaces, std::span<const Example> examples)
    : node_of(figure.surfaces.size()) {
    const float tolerance = 1e-4F * figure_size(figure);
    const auto graph = skin_graph(figure);
    std::vector<std::vector<Index>> nodes_at(graph->size());
    for (const Index s : surfaces) {
        const Surface& surface = figure.surfaces[s];
        const std::vector<Vec3> placed = skinned_positions(figure, surface, figure.bind_pose);
        node_of[s].assign(placed.size(), no_node);
        const auto node_for = [&](Index v) {
            if (node_of[s][v] == no_node) {
                std::vector<Index>& here = nodes_at[graph->nodes[s][v]];
                const auto twin = std::ranges::find_if(
                    here, [&](Index node) { return move_as_one(figure, examples, sources[node], {s, v}, tolerance); });
                node_of[s][v] = twin == here.end() ? here.emplace_back(size()) : *twin;
                if (node_of[s][v] == size()) {
                    sources.push_back({s, v});
                    positions.push_back(placed[v]);
                }
            }
            return node_of[s][v];
        };
        for (Index f = 0; f < surface.mesh.topology->face_count(); ++f) {
            std::vector<Index> face;
            for (const Index v : surface.mesh.topology->face(f)) {
                face.push_back(node_for(v));
            }
            topology.add_face(face);
        }
    }

    neighbours.resize(size());
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        for (std::size_t c = 0; c < face.size(); ++c) {
            const Index from = face[c];
            const Index to = face[(c + 1) % face.size()];
            if (from != to && std::ranges::count(neighbours[from], to) == 0) {
                neighbours[from].push_back(to);
                neighbours[to].push_back(from);
            }
        }
    }
    areas.resize(size());
    for (const auto& [a, b, c] : triangulate(topology)) {
        const float third = (positions[b] - positions[a]).cross(positions[c] - positions[a]).norm() / 6;
        for (const Index corner : {a, b, c}) {
            areas[corner] += third;
        }
    }
}

std::vector<Vec3> WeldedSkin::deformed(const Figure& figure, std::span<const Deformation> moved) const {
    std::vector<std::vector<Vec3>> vertices(node_of.size());
    std::vector<Vec3> nodes;
    for (const auto& [s, v] : sources) {
        if (vertices[s].empty()) {
            vertices[s] = deformed_positions(figure.surfaces[s], moved[s]);
        }
        nodes.push_back(vertices[s][v]);
    }
    return nodes;
}

std::vector<float> areas_of(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    std::vector<float> areas(triangles.size());
    std::ranges::transform(triangles, areas.begin(), [&](const Triangle& t) {
        return (positions[t[1]] - positions[t[0]]).cross(positions[t[2]] - positions[t[0]]).norm() / 2;
    });
    return areas;
}

std::vector<Index> used_vertices(const Topology& topology) {
    std::vector<bool> used(topology.vertex_count);
    for (const Index v : topology.corner_vertices) {
        used[v] = true;
    }
    std::vector<Index> vertices;
    for (Index v = 0; v < used.size(); ++v) {
        if (used[v]) {
            vertices.push_back(v);
        }
    }
    return vertices;
}

std::vector<Index> shared_surfaces(const Figure& figure, std::span<const Example> examples) {
    std::vector<Index> shared;
    for (Index s = 0; s < figure.surfaces.size(); ++s) {
        const auto lacks = [&](const Example& example) { return example.vertices[s].empty(); };
        if (figure.surfaces[s].weights && std::ranges::none_of(examples, lacks)) {
            shared.push_back(s);
        }
    }
    return shared;
}

std::vector<Affine> binding_of(const Figure& figure, const Surface& surface) {
    return surface.joint_from_bind.empty() ? inverse_bind_matrices(figure) : surface.joint_from_bind.to_vector();
}

std::vector<Vec3> skinned_positions(const Figure& figure, const Surface& surface, const Pose& pose) {
    if (!surface.weights) {
        return surface.mesh.positions.to_vector();
    }
    std::vector<Affine> palette = joint_frames(*figure.skeleton, pose);
    const std::vector<Affine> binding = binding_of(figure, surface);
    for (std::size_t j = 0; j < palette.size(); ++j) {
        palette[j] = palette[j] * binding[j];
    }
    return skin_points(surface.mesh.positions.to_vector(), *surface.weights, palette);
}

std::vector<Index> spread_evenly(std::span<const float> sizes, int count) {
    const double step = std::accumulate(sizes.begin(), sizes.end(), 0.0) / count;
    std::vector<Index> chosen;
    double ahead = step / 2;
    for (Index i = 0; step > 0 && i < sizes.size(); ++i) {
        ahead -= sizes[i];
        while (ahead < 0) {
            chosen.push_back(i);
            ahead += step;
        }
    }
    return chosen;
}

}  // namespace toile
