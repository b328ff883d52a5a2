#pragma once

#include <map>
#include <string>
#include <vector>

#include "gltf/read/clips.h"
#include "gltf/read/vrm.h"
#include "toile/skin/deformation.h"

namespace toile::gltf {

/// glTF weighs the morph targets of each node apart, and Toile by name across a figure. Targets of one name keep it
/// where they have the same weight in the file and in every clip; the others are numbered.
class TargetNames {
public:
    /// Gives the animations' clips their morphs.
    TargetNames(Source& source, const NodeTree& tree, std::vector<Animation>& animations);

    /// Those that are not 0.
    [[nodiscard]] const MorphWeights& still_weights() const { return still_weights_; }

    /// Of one primitive's targets on a node, those that move anything, and then a VRM's expressions as targets too.
    [[nodiscard]] Morphs named(const Morphs& targets, int node) const;

private:
    const Source& source_;
    std::map<int, std::vector<std::string>> names_;  ///< by node
    MorphWeights still_weights_;
    std::vector<Expression> expressions_;
};

}  // namespace toile::gltf
