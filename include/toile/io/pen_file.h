#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "toile/sketch/pen.h"

namespace toile {

/// Recorded pen samples. Their `pixel` runs from -1 to 1 over the view, with y up.
struct PenFile {
    std::vector<std::vector<sketch::PenSample>> strokes;  ///< none is empty
    std::vector<std::string> warnings;
};

/// Reads CSV or TSV as docs/commands.md describes it for `draw`. Throws Error, with the line, at bad input.
[[nodiscard]] PenFile parse_pen_file(std::string_view text);

/// The same from a file, which every error then names.
[[nodiscard]] PenFile read_pen_file(const std::filesystem::path& path);

}  // namespace toile
