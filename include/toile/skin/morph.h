#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile {

/// Moves some vertices in the bind pose, before they are skinned: a morph target, a pose fix or a component of one.
struct Morph {
    std::string name;
    std::vector<Index> vertices;       ///< ascending
    std::vector<Vec3> offsets;         ///< one for each of `vertices`
    std::vector<Vec3> normal_offsets;  ///< the same, added to the unit normals; or none

    [[nodiscard]] std::size_t bytes() const;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.vertices, {.name = "vertices"});
        field(self.offsets, {.name = "offsets"});
        field(self.normal_offsets, {.name = "normal_offsets"});
    }
    void validate() const;
};

using Morphs = std::vector<Morph>;

/// Morphs, and how far each is applied at one moment. The pointer stays the same from frame to frame.
struct MorphLayer {
    std::shared_ptr<const Morphs> morphs;
    std::vector<float> weights;
};

/// The morph that moves each vertex of `mesh` by its offset, and turns the normals to match.
[[nodiscard]] Morph make_morph(std::string name, const Mesh& mesh, std::span<const Vec3> offsets);

/// Adds the layers' offsets. `normals` may be empty; they are left unnormalised.
void add_morphs(std::span<const MorphLayer> layers, std::span<Vec3> positions, std::span<Vec3> normals = {});

}  // namespace toile
