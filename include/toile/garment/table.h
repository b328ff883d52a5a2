#pragma once

#include "toile/garment/pattern.h"

namespace toile {

/// Takes a point of a mirrored piece to where the editor shows its twin: across the fold, or at a pair's left.
[[nodiscard]] Eigen::Affine2f twin_on_table(const PatternPiece& piece);

/// Sets every piece's `on_table`, so that the pieces lie in rows, in their order, and none over another.
/// Each size starts a row of its own.
void lay_out_on_table(Pattern& pattern);

}  // namespace toile
