#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pattern/traces.h"

namespace toile::traced {

struct DxfShape {
    int layer = 0;  ///< 0 for one whose name is no number
    Trace trace;
};

struct DxfText {
    int layer = 0;
    Caption caption;  ///< in UTF-8
};

struct DxfBlock {
    std::string name;
    int line = 0;
    Vec2 base = Vec2::Zero();
    std::vector<DxfShape> shapes;
    std::vector<DxfText> texts;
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

}  // namespace toile::traced
