#pragma once

#include <string>
#include <vector>

#include "print/regions.h"
#include "toile/garment/printing.h"

namespace toile::print {

/// What is left blank round a sheet's pieces, and round a tile.
constexpr float margin = 0.01F;

/// The frames of pages, in rows and columns from the upper left corner of a sheet's pieces.
struct Tiling {
    Vec2 step;                            ///< a page without its margins
    Vec2 origin;                          ///< that corner, on the sheet
    std::vector<Eigen::Vector2i> filled;  ///< the column and row of each tile with something on it, by rows

    Tiling(Paper paper, const Vec2& corner, const Region& outlines);

    [[nodiscard]] Rectangle frame(const Eigen::Vector2i& tile) const;
};

/// The frames and names of the tiles, where they lie on the sheet.
[[nodiscard]] PageGroup frames_of(const Tiling& tiling);

/// A small picture of the sheet and its tiles.
[[nodiscard]] PageGroup map_of(const PrintPage& sheet, const Tiling& tiling, const Rectangle& room);

[[nodiscard]] PrintPage tile_of(const PrintPage& sheet, const Tiling& tiling, const Eigen::Vector2i& tile);

}  // namespace toile::print
