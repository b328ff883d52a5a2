#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gltf/read/node_tree.h"
#include "toile/motion/clip.h"

namespace toile::gltf {

struct Animation {
    Clip clip;  ///< with no morphs, whose names are settled later
    std::map<int, std::vector<std::shared_ptr<const Curve<float>>>> weights;  ///< by node, a curve for each target
};

/// In the file's order, each with a name of its own.
[[nodiscard]] std::vector<Animation> read_animations(Source& source, const NodeTree& tree);

/// How many morph targets a node's mesh has.
[[nodiscard]] std::size_t target_count(const Source& source, int node);

}  // namespace toile::gltf
