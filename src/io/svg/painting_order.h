#pragma once

#include "svg/flat_view.h"

namespace toile::svg {

/// A plate, or what some cuts leave of one.
struct Piece {
    Index plate = 0;
    Polygon polygon;
    std::vector<Slope> cuts;
};

/// Pieces of one canvas, none of which hides another.
using Coat = std::vector<Piece>;

/// Few coats that, painted in turn, leave the nearer plate on top in every place (Newell, Newell and Sancha 1972).
/// A plate is cut only where it passes through another, or where plates overlap in a ring.
[[nodiscard]] std::vector<Coat> painting_order(std::span<const Plate> plates, const Progress& progress);

}  // namespace toile::svg
