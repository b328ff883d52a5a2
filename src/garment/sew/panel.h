#pragma once

#include "sew/rims.h"
#include "toile/cloth/cloth.h"

namespace toile::sewing {

/// One piece as a flat mesh.
struct Panel {
    std::vector<Vec2> points;
    std::vector<Triangle> triangles;
    std::vector<std::vector<Index>> rim_vertices;  ///< one for each share of each of its rims
    std::vector<Crease> creases;
};

/// `rims` are the piece's own. Its triangles are all but equilateral, and have edges along its fold lines.
[[nodiscard]] Panel mesh_piece(const PatternPiece& piece, std::span<const Rim> rims, float spacing);

}  // namespace toile::sewing
