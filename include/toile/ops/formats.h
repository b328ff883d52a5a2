#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace toile {

struct FileFormat {
    std::string_view extension;  ///< in lower case, with its dot
    std::string_view title;
};

/// What the operations "import" and "export" take.
[[nodiscard]] std::span<const FileFormat> import_formats();
[[nodiscard]] std::span<const FileFormat> export_formats();

/// Throws Error if "export" could not write there: an unknown extension, or no such folder.
void check_output(const std::filesystem::path& path);

}  // namespace toile
