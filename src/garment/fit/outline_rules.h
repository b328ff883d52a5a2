#pragma once

#include <span>
#include <vector>

#include "fit/piece_warp.h"
#include "toile/garment/geometry.h"

namespace toile {

/// About every point that draws the piece, handles included.
[[nodiscard]] Eigen::AlignedBox2f drawn_box(const PatternPiece& piece);

/// Whether two pieces that are each drawn whole are the same but for left and right. They may be one piece.
[[nodiscard]] bool are_mirror_images(const PatternPiece& a, const PatternPiece& b);

/// The piece with each of its points moved. Its fold stays on the same line, and its allowances as wide.
[[nodiscard]] PatternPiece warped(const PatternPiece& piece, const PieceWarp& warp, const Vector& unknowns);

/// Asks of a warp that the cloth along each edge moves as the edge's own points draw it, so that what is straight
/// stays so; that corners which are smooth stay smooth; and that what runs along an axis keeps its direction.
void add_outline_rules(WarpEnergy& energy, const PatternPiece& piece, const PieceWarp& warp);

/// Adds `weight` times the gradient of an edge's length, where the warp has made `now` of `piece`.
void add_length_gradient(WarpSum& sum, const PatternPiece& piece, const PatternPiece& now, std::string_view edge,
                         const PieceWarp& warp, float weight);

}  // namespace toile
