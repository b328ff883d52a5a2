#pragma once

#include "toile/sketch/strips.h"

namespace toile::gl {

/// Triangles whose corners count from `first`.
struct Piece {
    std::span<const sketch::StripVertex> vertices;
    std::span<const Triangle> triangles;
    Index first = 0;

    [[nodiscard]] const sketch::StripVertex& corner(Index vertex) const { return vertices[vertex - first]; }
};

/// Adds to `rim` a strip of no width along a region's outline, whose v is 1 on the outside. Returns the region's mean
/// thickness, which stands for its width.
float add_rim(const Piece& region, sketch::Strips& rim);

}  // namespace toile::gl
