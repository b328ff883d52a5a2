#pragma once

#include "toile/core/linear.h"

namespace toile {

/// The w that minimises wᵀ `square` w / 2 - `linear`ᵀ w, with no item below 0, a sum of 1, and at most `limit` items
/// above 0. `square` is positive definite, and `start` meets the first two conditions.
/// The answer is exact unless the limit binds; the items that cost least to lose are then dropped one by one.
[[nodiscard]] Vector least_on_simplex(const Matrix& square, const Vector& linear, Vector start, int limit);

}  // namespace toile
