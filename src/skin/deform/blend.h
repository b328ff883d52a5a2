#pragma once

#include "toile/skin/deformation.h"

namespace toile {

/// `vertex_matrix` for any weights and mask. `deformation` must have a palette.
[[nodiscard]] Affine blended_matrix(const Influences& influences, float dual_mask, const Deformation& deformation);

}  // namespace toile
