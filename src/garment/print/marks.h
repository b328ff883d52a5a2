#pragma once

#include <span>
#include <string>

#include "print/regions.h"
#include "toile/garment/page.h"

namespace toile::print {

/// One empty name where the pattern has one size. Throws Error where it has no piece.
[[nodiscard]] std::vector<std::string> sizes_to_print(const Pattern& pattern);

[[nodiscard]] inline bool comes_in(const PatternPiece& piece, const std::string& size) {
    return piece.size.empty() || piece.size == size;
}

/// A piece in its own frame, with every line and mark but its label.
[[nodiscard]] PageGroup marked_piece(const Pattern& pattern, const PatternPiece& piece);

/// Drops what of a piece's inner lines lies outside it.
void trim_inner_lines(PageGroup& piece);

/// A piece that is cut on the fold, with both its halves.
[[nodiscard]] PageGroup opened_out(const PageGroup& half);

/// Writes lines of text where the piece has the most room. The first is the largest: `height` at most.
void add_label(PageGroup& piece, std::span<const std::string> lines, float height);

/// About how wide a text of height 1 is.
[[nodiscard]] float width_of(std::string_view text);

/// Text at its height, or smaller if it would be wider than `width`.
[[nodiscard]] PageText fitted(PageText text, float width);

}  // namespace toile::print
