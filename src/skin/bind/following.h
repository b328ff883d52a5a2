#pragma once

#include <span>
#include <vector>

#include "bind/conductor.h"
#include "toile/skin/weight_edits.h"

namespace toile::bind {

/// Gives each node of `target` that has no weights yet those of the nearest part of `source` that faces its way, more
/// blurred the farther it is, and fills in between (after Abdrashitov et al. 2023). `source_holds` has weights for each
/// node of the source's triangles. Returns the share of those nodes that lie close to such a part.
float follow(const Solid& target, std::vector<Holds>& holds, const Solid& source,
             const std::vector<Holds>& source_holds, Progress progress);

/// Stores each node's weights in the figure's surfaces. Each loses `least` of their sum first, so that weights end
/// without a step. Locked joints keep the weights that they have.
void store_weights(Figure& figure, const SkinGraph& graph, std::span<const Holds> holds, float least,
                   const Locks& locks);

}  // namespace toile::bind
