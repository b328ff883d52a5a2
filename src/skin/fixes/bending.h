#pragma once

#include <span>
#include <vector>

#include "toile/skin/skin_graph.h"

namespace toile {

/// Null where the node's surface is not skinned.
[[nodiscard]] const Influences* influences_of(const Figure& figure, const SkinGraph& graph, Index node);

/// For each joint, how much of the skin it bends, times its turn. Each node counts by its `amounts`: in full where half
/// its weight moves with the joint, and not at all where all or none does. A driven joint's sum goes to its source.
[[nodiscard]] std::vector<float> bending(const Figure& figure, const SkinGraph& graph, const Pose& pose,
                                         std::span<const float> amounts);

/// Those that are turned further than `least_turn`, in the order of `bent`, the most first. Driven joints are left
/// out, and so is a root that only turns the whole figure.
[[nodiscard]] std::vector<int> turned_joints(const Figure& figure, const Pose& pose, std::span<const float> bent,
                                             float least_turn);

/// The angle by which a joint is turned from the bind pose.
[[nodiscard]] float turn_of(const Figure& figure, const Pose& pose, int joint);

}  // namespace toile
