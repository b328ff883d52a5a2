#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pattern/traces.h"
#include "toile/core/units.h"

namespace toile::traced {

struct DxfShape {
    int layer = 0;  ///< 0 for one whose name is no number
    Trace trace;
};

struct DxfBlock {
    std::string name;
    int line = 0;
    Vec2 base = Vec2::Zero();
    std::vector<DxfShape> shapes;
    std::vector<Caption> captions;  ///< in UTF-8
    std::vector<std::pair<std::string, Eigen::Affine2d>> inserts;
};

/// What a DXF file draws, in its own unit.
struct DxfDrawing {
    DxfBlock top;  ///< what is in no block
    std::vector<DxfBlock> blocks;
    int insertion_units = 0;  ///< $INSUNITS
};

/// Throws Error, with the line, at what is no DXF, a bad number, or a file that ends early.
[[nodiscard]] DxfDrawing parse_dxf(std::string_view text);

/// What follows "KEY:" in the first caption that has one of these keys, in any letter case.
[[nodiscard]] std::string field_of(const DxfBlock& block, std::initializer_list<std::string_view> keys);

/// From what the file says, what the user gave, and its longest piece among so many kinds of piece. What is inferred
/// goes in `notes`. Throws Error where no unit fits, or several do.
[[nodiscard]] LengthUnit unit_of(const DxfDrawing& drawing, double longest, std::size_t kinds,
                                 std::optional<LengthUnit> given, std::vector<std::string>& notes);

}  // namespace toile::traced
