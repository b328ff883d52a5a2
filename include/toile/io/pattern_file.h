#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "toile/core/progress.h"
#include "toile/core/units.h"
#include "toile/garment/page.h"

namespace toile {

struct PatternFile {
    Pattern pattern;                    ///< sound, and laid out on the table
    std::vector<std::string> notes;     ///< for the user: what was inferred, one line each
    std::vector<std::string> warnings;  ///< what was passed over
};

/// Whether the extension is .dxf or .svg, in any letter case, or it is a .json file with GarmentCode's panels.
[[nodiscard]] bool is_pattern_file(const std::filesystem::path& path);

/// Reads GarmentCode JSON, DXF-AAMA, DXF-ASTM or SVG. `units` is for a DXF or SVG file that leaves them in doubt.
/// Throws Error, with the file and the place in it, at bad input.
[[nodiscard]] PatternFile read_pattern(const std::filesystem::path& path, std::optional<LengthUnit> units = {});

/// DXF-AAMA in millimetres, with a block for each piece. Groups that are no pieces, and labels, are left out.
[[nodiscard]] std::string encode_dxf(std::string_view style, std::span<const PageGroup> groups);

/// One drawing in millimetres, with the sheets one below another.
[[nodiscard]] std::string encode_svg(std::string_view title, std::span<const PrintPage> sheets);

/// A line goes to `warnings` if some text has a character that no installed font has, or a page is very large.
[[nodiscard]] std::string encode_pdf(std::string_view title, std::span<const PrintPage> pages,
                                     std::vector<std::string>& warnings, const Progress& progress = {});

}  // namespace toile
