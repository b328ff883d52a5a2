#pragma once

#include <string_view>

#include "toile/io/pattern_file.h"

namespace toile {

// Each takes a file's text. The caller names, checks and lays out the pattern, and gives errors their file.

[[nodiscard]] PatternFile read_garment_code(std::string_view text);
[[nodiscard]] PatternFile read_dxf(std::string_view text, const std::filesystem::path& path,
                                   std::optional<LengthUnit> units);
[[nodiscard]] PatternFile read_svg(std::string_view text, std::optional<LengthUnit> units);

}  // namespace toile
