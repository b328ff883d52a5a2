#pragma once

#include <span>
#include <vector>

#include "learn/skin_fit.h"

namespace toile {

/// The joints that are not driven, and whose turn from the bind pose passes `least` in some example.
[[nodiscard]] std::vector<bool> turned_joints(const Figure& figure, std::span<const Example> examples, float least);

/// Tries in-between and scaling joints at every joint that the examples turn, and keeps up to `most` of those that
/// cut the error. Returns the figure with them appended, and with the fit's weights and rest positions.
[[nodiscard]] Figure with_useful_joints(const Figure& figure, std::span<const Example> examples, SkinFit& fit, int most,
                                        const Progress& progress);

}  // namespace toile
