#include "toile/io/pattern_file.h"

#include "pattern/readers.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"
#include "toile/garment/geometry.h"
#include "toile/garment/table.h"

namespace toile {
namespace {

constexpr std::size_t largest_file = std::size_t{64} << 20U;

std::string name_from(const std::filesystem::path& path) {
    constexpr std::string_view suffix = "_specification";
    const std::string stem = valid_utf8(path.stem().string());
    return stem.ends_with(suffix) ? stem.substr(0, stem.size() - suffix.size()) : stem;
}

}  // namespace

bool is_pattern_file(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".json") {
        return std::filesystem::is_regular_file(path) && read_file(path).find("\"panels\"") != std::string::npos;
    }
    return extension == ".dxf" || extension == ".svg";
}

PatternFile read_pattern(const std::filesystem::path& path, std::optional<LengthUnit> units) {
    try {
        const std::string text = read_file(path, largest_file);
        const std::string extension = lower_case(path.extension().string());
        PatternFile file = extension == ".dxf"   ? read_dxf(text, path, units)
                           : extension == ".svg" ? read_svg(text, units)
                                                 : read_garment_code(text);
        if (file.pattern.name.empty()) {
            file.pattern.name = name_from(path);
        }
        check_pattern(file.pattern);
        lay_out_on_table(file.pattern);
        return file;
    } catch (const Error& error) {
        throw error.in(path.string());
    }
}

}  // namespace toile
