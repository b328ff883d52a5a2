#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "toile/core/units.h"
#include "toile/garment/pattern.h"

namespace toile {

struct PatternFile {
    Pattern pattern;                    ///< sound, and laid out on the table
    std::vector<std::string> notes;     ///< for the user: what was inferred, one line each
    std::vector<std::string> warnings;  ///< what was passed over
};

/// Whether the extension is .dxf or .svg, in any letter case, or it is a .json file with GarmentCode's panels.
[[nodiscard]] bool is_pattern_file(const std::filesystem::path& path);

/// Reads GarmentCode JSON, DXF-AAMA, DXF-ASTM or SVG. `units` overrides what a DXF or SVG file says of its numbers.
/// Throws Error, with the file and the place in it, at bad input.
[[nodiscard]] PatternFile read_pattern(const std::filesystem::path& path, std::optional<LengthUnit> units = {});

}  // namespace toile
