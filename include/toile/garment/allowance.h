#pragma once

#include <optional>
#include <vector>

#include "toile/garment/pattern.h"

namespace toile {

/// The fabric that is cut beyond an edge: its own allowance, or else the pattern's for a seam or a hem. A fold has
/// none. In a pattern with no seams at all, every edge is taken for a seam.
[[nodiscard]] float allowance_of(const Pattern& pattern, const PatternPiece& piece, const PatternEdge& edge);

/// Where a piece is cut, anticlockwise: the `cut_line` that it has, or else its outline with each edge's allowance.
///
/// Corners are mitred, and cut short where they are sharp. The ends of a hem mirror the seams that it is turned up
/// against. A narrow dart is not cut out, and has the cap that it needs to lie flat once it is pressed.
[[nodiscard]] std::vector<Vec2> cut_line_of(const Pattern& pattern, const PatternPiece& piece);

/// Where a hole is cut: within its line, by the allowances. Empty where they fill it.
[[nodiscard]] std::vector<Vec2> cut_line_of(const Pattern& pattern, const PatternPiece& piece, const InnerLine& hole);

/// The pattern with these allowances on all its seams, or all its hems, in the place of those that they had.
[[nodiscard]] Pattern with_allowances(Pattern pattern, std::optional<float> seams, std::optional<float> hems);

}  // namespace toile
