#pragma once

#include <filesystem>

namespace toile {

/// Whether it is a JSON file of formulas, of a pattern or of a fabric, and so not one of measurements.
[[nodiscard]] bool is_garment_json(const std::filesystem::path& path);

}  // namespace toile
