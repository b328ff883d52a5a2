#pragma once

#include "source/humanoid.h"
#include "toile/skin/figure.h"

namespace toile::motion {

/// Whether a figure at rest faces away from `ahead`, which is where it would face if `body` had its sides right.
/// The first clear sign decides: toes, the skin's feet, the names of the sides, well bent knees, and at last +Z.
[[nodiscard]] bool faces_away(const Figure& figure, const Humanoid& body, const Placements& at, const Vec3& ahead);

}  // namespace toile::motion
