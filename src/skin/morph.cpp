#include "toile/skin/morph.h"

#include <fmt/format.h>

#include <functional>

#include "toile/core/error.h"

namespace toile {

std::size_t Morph::bytes() const {
    return vertices.size() * sizeof(Index) + (offsets.size() + normal_offsets.size()) * sizeof(Vec3);
}

void Morph::validate() const {
    if (offsets.size() != vertices.size() || (!normal_offsets.empty() && normal_offsets.size() != vertices.size()) ||
        std::ranges::adjacent_find(vertices, std::greater_equal()) != vertices.end()) {
        throw Error(fmt::format("the offsets of the morph '{}' do not match its vertices", name));
    }
}

Morph make_morph(std::string name, const Mesh& mesh, std::span<const Vec3> offsets) {
    std::vector<Vec3> positions = mesh.positions.to_vector();
    TOILE_ASSERT(offsets.size() == positions.size());
    const std::vector<Vec3> before = vertex_normals(*mesh.topology, positions);
    std::ranges::transform(positions, offsets, positions.begin(), std::plus());
    const std::vector<Vec3> after = vertex_normals(*mesh.topology, positions);

    Morph morph{.name = std::move(name)};
    for (Index v = 0; v < positions.size(); ++v) {
        if (const Vec3 turned = after[v] - before[v]; offsets[v] != Vec3::Zero() || turned.norm() > 1e-3F) {
            morph.vertices.push_back(v);
            morph.offsets.push_back(offsets[v]);
            morph.normal_offsets.push_back(turned);
        }
    }
    return morph;
}

void add_morphs(std::span<const MorphLayer> layers, std::span<Vec3> positions, std::span<Vec3> normals) {
    for (const MorphLayer& layer : layers) {
        for (std::size_t m = 0; m < layer.weights.size(); ++m) {
            const float weight = layer.weights[m];
            if (weight == 0) {
                continue;
            }
            const Morph& morph = (*layer.morphs)[m];
            for (std::size_t i = 0; i < morph.offsets.size(); ++i) {
                positions[morph.vertices[i]] += weight * morph.offsets[i];
            }
            for (std::size_t i = 0; !normals.empty() && i < morph.normal_offsets.size(); ++i) {
                normals[morph.vertices[i]] += weight * morph.normal_offsets[i];
            }
        }
    }
}

}  // namespace toile
