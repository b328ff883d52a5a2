#pragma once

#include "output.h"
#include "toile/core/units.h"

namespace toile {

/// What is seen of one chosen skeleton, in the world: over the scene's duration, or at the chosen time alone.
/// Throws Error if none is chosen.
[[nodiscard]] std::string selection_as_bvh(const Selection& selection, LengthUnit unit, Report& report,
                                           const Progress& progress);

}  // namespace toile
