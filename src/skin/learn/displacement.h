#pragma once

#include <optional>
#include <span>
#include <vector>

#include "learn/welded_skin.h"

namespace toile {

/// For each node, the move from the skin at `posed` to the example: to its own vertex, or else to where its normal
/// meets the scan within `reach`. Nothing where the scan does not show it.
/// Throws Error if most of the scan lies further than that from the skin.
[[nodiscard]] std::vector<std::optional<Vec3>> moves_to(const Example& example, const WeldedSkin& skin,
                                                        std::span<const Vec3> posed, float reach);

/// Moves for every node, and how far each is to be trusted. The moves are already multiplied by that.
struct Displacement {
    std::vector<Vec3> moves;
    std::vector<float> confidence;
};

/// Carries the known moves smoothly over holes up to about `reach` across, and fades them out past a scan's edge.
[[nodiscard]] Displacement filled(const WeldedSkin& skin, std::span<const std::optional<Vec3>> known, float reach);

}  // namespace toile
