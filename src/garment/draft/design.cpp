#include "toile/garment/design.h"

#include <fmt/format.h>

#include "draft/worksheet.h"
#include "pattern/plane.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/core/text.h"
#include "toile/garment/table.h"

namespace toile {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_file = 1U << 20U;

double flag_value(const Value& value) {
    if (value.is<bool>()) {
        return value.flag() ? 1 : 0;
    }
    const std::string word = value.is<std::string>() ? lower_case(trimmed(value.text())) : to_json(value.number());
    if (word == "1" || word == "true" || word == "yes" || word == "on") {
        return 1;
    }
    if (word == "0" || word == "false" || word == "no" || word == "off") {
        return 0;
    }
    throw Error(fmt::format("expected yes or no, not '{}'", valid_utf8(word.substr(0, 40))));
}

/// The value in Toile's units; nothing for a null one.
std::optional<double> checked(std::span<const DesignOption> options, std::string_view name, const Value& value) {
    const auto option = std::ranges::find(options, name, &DesignOption::name);
    if (options.empty()) {
        throw Error(fmt::format("a pattern with no formulas has no option such as '{}'", name.substr(0, 40)));
    }
    if (option == options.end()) {
        throw_unknown_name("option", name, names_of(options));
    }
    try {
        return value.is_null() ? std::nullopt : std::optional(option_value(*option, value));
    } catch (const Error& error) {
        field_detail::throw_within(name, error);
    }
}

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

double option_value(const DesignOption& option, const Value& value, double unit) {
    if (option.flag) {
        return flag_value(value);
    }
    const Amount amount =
        value.is<std::string>() ? parse_amount(value.text(), option.quantity) : Amount{value.number(), false};
    return field_detail::read_number(
        amount.had_unit ? amount.value : amount.value * unit,
        {.quantity = option.quantity, .minimum = option.minimum, .maximum = option.maximum});
}

void Design::validate() const {
    const std::vector<DesignOption> known = options_of(*this);
    for (const auto& [name, value] : options) {
        checked(known, name, value);
    }
}

std::vector<DesignOption> options_of(const Design& design) {
    if (design.formulas.empty()) {
        return {};
    }
    std::vector<DesignOption> options = formula_file(design.formulas)->options;
    for (DesignOption& option : options) {
        if (const auto set = design.options.find(option.name); set != design.options.end()) {
            option.value = set->second;
        }
    }
    return options;
}

void set_option(Design& design, std::string_view name, const Value& value) {
    if (const std::optional<double> number = checked(options_of(design), name, value)) {
        design.options[std::string(name)] = *number;
    } else {
        design.options.erase(std::string(name));
    }
}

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
