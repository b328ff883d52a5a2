#include "toile/garment/design.h"

#include "draft/worksheet.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"
#include "toile/garment/table.h"

namespace toile {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_file = 1U << 20U;

fs::path stock_folder() {
    return data_folder() / "garments";
}

std::vector<std::string> list_stock() {
    std::vector<std::string> names;
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(stock_folder(), failure)) {
        if (entry.path().extension() == ".json") {
            names.push_back(entry.path().stem().string());
        }
    }
    if (names.empty()) {
        throw Error("Toile's garments are missing", stock_folder().string());
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace

std::string name_of(const Design& design) {
    return design.formulas.empty() ? design.pattern.name : formula_file(design.formulas)->fixed.name;
}

Pattern draft_block(const Design& design, const Measurements& measurements) {
    if (design.formulas.empty()) {
        return design.pattern;
    }
    const std::shared_ptr<const FormulaFile> file = formula_file(design.formulas);
    const auto drafted = [&](std::string_view side) {
        Worksheet sheet(*file, design.options, measurements, side);
        Pattern half = assemble(*file, sheet);
        check_pattern(half);
        return half;
    };
    const auto uneven = design.options.find(std::string(uneven_option));
    Pattern pattern;
    if (uneven != design.options.end() && uneven->second != 0) {
        pattern = join_halves(drafted("l_"), drafted("r_"));
        check_pattern(pattern);
    } else {
        pattern = drafted("");
    }
    lay_out_on_table(pattern);
    return pattern;
}

Pattern draft(const Design& design, const Measurements& measurements) {
    return after_steps(draft_block(design, measurements), design.steps);
}

Pattern draft(const Design& design, const SolvedBody& body) {
    return draft(design, design.formulas.empty() ? Measurements() : drafting_measurements(body));
}

const std::vector<std::string>& stock_design_names() {
    static const std::vector<std::string> names = list_stock();
    return names;
}

Design stock_design(std::string_view name) {
    std::string plain = lower_case(trimmed(name));
    std::erase(plain, '-');
    if (!std::ranges::binary_search(stock_design_names(), plain)) {
        throw_unknown_name("garment", name, stock_design_names());
    }
    return read_design(stock_folder() / (plain + ".json"));
}

bool is_formula_file(std::string_view text) {
    try {
        const Value root = parse_json(text);
        const Value* pieces = root.is<Value::Record>() ? root.find("pieces") : nullptr;
        return pieces != nullptr && pieces->is<Value::Record>();
    } catch (const Error&) {
        // The reader will then name the line.
        return text.find("\"outline\"") != std::string_view::npos;
    }
}

Design parse_design(std::string_view text) {
    Design design{.formulas = valid_utf8(text)};
    static_cast<void>(formula_file(design.formulas));
    return design;
}

Design read_design(const fs::path& path) {
    try {
        return parse_design(read_file(path, longest_file));
    } catch (const Error& error) {
        throw error.in(path.string());
    }
}

}  // namespace toile
