#pragma once

#include <algorithm>
#include <cmath>

#include "toile/garment/geometry.h"

namespace toile {

/// Whether two sides of a seam are so near in length that nobody need be asked.
[[nodiscard]] inline bool lengths_agree(float first, float second) {
    return std::abs(first - second) <= std::max(0.003F, 0.02F * std::min(first, second));
}

/// Whether its sides differ in length, though it is no gather.
[[nodiscard]] inline bool is_uneven(const Pattern& pattern, const Seam& seam) {
    return seam.kind != SeamKind::gather &&
           !lengths_agree(length_of(pattern, seam.first), length_of(pattern, seam.second));
}

}  // namespace toile
