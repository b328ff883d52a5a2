#pragma once

#include <string>
#include <vector>

#include "gltf/read/source.h"
#include "toile/rig/skeleton.h"

namespace toile::gltf {

/// One morph target's share in an expression. VRM 1.0 names its node, and 0.x its mesh.
struct TargetShare {
    int node = -1;
    int mesh = -1;
    int target = 0;
    float weight = 1;
};

struct Expression {
    std::string name;
    std::vector<TargetShare> shares;
};

/// Half a turn for VRM 0.x, which faces -Z.
[[nodiscard]] Transform world_from_file(const Source& source);

/// These give nothing for a file that is no VRM.
[[nodiscard]] std::vector<int> humanoid_nodes(const Source& source);
[[nodiscard]] std::vector<Expression> read_expressions(Source& source);

/// Whether VRM shades a material as a cartoon, or not at all.
[[nodiscard]] bool is_toon(const Source& source, int material);

}  // namespace toile::gltf
