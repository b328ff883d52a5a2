#pragma once

#include <filesystem>
#include <span>

#include "toile/garment/printing.h"
#include "toile/ops/operation.h"

namespace toile {

/// Whether the extension is .dxf, .svg or .pdf.
[[nodiscard]] bool is_pattern_output(const std::filesystem::path& path);

/// Adds a DXF or SVG file as a garment that no body wears.
void import_pattern(Work& work, const std::string& file, std::optional<LengthUnit> units);

/// The patterns of these garments as one. Where there are several, a piece's name starts with its garment's.
/// Throws Error if none has a piece.
[[nodiscard]] Pattern joint_pattern(const Scene& scene, std::span<const ObjectId> garments);

/// Stages the pieces in the format that the file's extension names. Returns how many pages it has.
std::size_t write_pattern(Work& work, const std::string& file, const Pattern& pattern, Paper paper);

/// The same for pages that are already laid out.
void write_printout(Work& work, const std::string& file, const std::string& title, const Printout& printout);

}  // namespace toile
