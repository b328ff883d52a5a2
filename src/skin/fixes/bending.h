#pragma once

#include <span>
#include <vector>

#include "toile/skin/skin_graph.h"

namespace toile {

/// Null where the node's surface is not skinned.
[[nodiscard]] const Influences* influences_of(const Figure& figure, const SkinGraph& graph, Index node);

/// For each joint, how much of the skin it bends: the sum over the nodes of their `amounts`, each counting in full
/// where half its weight moves with the joint, and not at all where all or none does. A driven joint's goes to its
/// source.
[[nodiscard]] std::vector<float> bending(const Figure& figure, const SkinGraph& graph, std::span<const float> amounts);

/// The angle by which a joint is turned from the bind pose.
[[nodiscard]] float turn_of(const Figure& figure, const Pose& pose, int joint);

}  // namespace toile
