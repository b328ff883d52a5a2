#include <fmt/format.h>

#include "draft/formula_file.h"
#include "draft/json_fields.h"
#include "pattern/plane.h"

namespace toile {
namespace {

Quantity quantity_named(const std::string& unit) {
    for (const Quantity quantity : {Quantity::length, Quantity::angle, Quantity::fraction}) {
        if (unit_size(unit, quantity)) {
            return quantity;
        }
    }
    throw Error(fmt::format("unit: '{}' is not mm, cm, m, in, deg or %", unit));
}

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
        const std::string meaning = option->help.empty() ? "" : fmt::format(" ({})", option->help);
        field_detail::throw_within(name, Error(error.cause() + meaning));
    }
}

}  // namespace

DesignOption option_from(const std::string& name, const Value& value) {
    allow_only(value, {"label", "help", "unit", "default", "minimum", "maximum"});
    DesignOption option{.name = name, .label = name, .flag = value.at("default").is<bool>()};
    read_field(value, "label", option.label);
    read_field(value, "help", option.help);
    double size = 1;
    if (const Value* unit = value.find("unit"); unit != nullptr && !option.flag) {
        option.quantity = quantity_named(unit->text());
        size = *unit_size(unit->text(), option.quantity);
    }
    if (!option.flag) {
        const DesignOption unbounded{.quantity = option.quantity, .minimum = -1e9, .maximum = 1e9};
        option.minimum = option_value(unbounded, value.at("minimum"), size);
        option.maximum = option_value(unbounded, value.at("maximum"), size);
    }
    option.usual = option.value = option_value(option, value.at("default"), size);
    return option;
}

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

}  // namespace toile
