#pragma once

#include <span>
#include <vector>

#include "learn/welded_skin.h"

namespace toile {

/// A stretch of skin whose shape depends on a few joints.
struct SkinPart {
    int root = 0;               ///< the joint that carries it
    std::vector<int> joints;    ///< one to four, which span its space of poses
    std::vector<float> shares;  ///< for each node; those of all parts sum to 1, and cross over smoothly
};

/// Cuts the skin at the joints that the examples turn, and leaves no part very small.
[[nodiscard]] std::vector<SkinPart> cut_into_parts(const Figure& figure, const WeldedSkin& skin,
                                                   std::span<const Example> examples);

}  // namespace toile
