#include "toile/core/fields.h"

#include <fmt/format.h>

#include <cmath>

#include "toile/core/text.h"

namespace toile::field_detail {

double read_number(const Value& value, const FieldInfo& info) {
    const double number = value.is<std::string>() ? parse_amount(value.text(), info.quantity).value : value.number();
    // Bounds are given as doubles, and many members are floats.
    const double slack = 1e-7 * std::abs(number);
    if (number + slack < info.minimum) {
        const std::string given = format_amount(number, info.quantity);
        const std::string least = format_amount(info.minimum, info.quantity);
        // A bound that only keeps 0 out is rounded away.
        throw Error(number == 0 && given == least ? fmt::format("it must be above {}", given)
                                                  : fmt::format("{} is less than {}", given, least));
    }
    if (number - slack > info.maximum) {
        throw Error(fmt::format("{} is more than {}", format_amount(number, info.quantity),
                                format_amount(info.maximum, info.quantity)));
    }
    if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
        throw Error(fmt::format("{:g} is out of range", number));
    }
    return number;
}

double read_whole_number(const Value& value, const FieldInfo& info, double lowest, double highest) {
    const double number = read_number(value, info);
    if (number != std::floor(number) || number < lowest || number > highest) {
        throw Error(fmt::format("expected a whole number from {:.0f} to {:.0f}, not {:g}",
                                std::max(lowest, info.minimum), std::min(highest, info.maximum), number));
    }
    return number;
}

void read_floats(const Value& value, const FieldInfo& info, std::span<float> items) {
    const Value::List& list = value.list();
    if (list.size() != items.size()) {
        throw Error(fmt::format("expected {} numbers, not {}", items.size(), list.size()));
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i] = static_cast<float>(read_number(list[i], info));
    }
}

Value write_floats(std::span<const float> items) {
    return Value::List(items.begin(), items.end());
}

std::size_t read_choice(const Value& value, std::span<const char* const> names) {
    const auto name = std::ranges::find(names, lower_case(trimmed(value.text())));
    if (name == names.end()) {
        throw Error(fmt::format("'{}' is not one of {}", value.text().substr(0, 40), fmt::join(names, ", ")));
    }
    return name - names.begin();
}

std::size_t count_items(const Blob& blob, std::size_t item_size) {
    if (blob.bytes.size() % item_size != 0) {
        throw Error("a binary array is cut off");
    }
    return blob.bytes.size() / item_size;
}

void check_members(const Value& value, std::span<const FieldInfo> table) {
    for (const auto& [name, member] : value.record()) {
        if (std::ranges::find(table, name, &FieldInfo::name) == table.end()) {
            std::vector<std::string> names;
            for (const FieldInfo& info : table) {
                names.emplace_back(info.name);
            }
            throw_unknown_name("field", name, names);
        }
    }
    for (const FieldInfo& info : table) {
        if (const Value* member = value.find(info.name); info.required && (member == nullptr || member->is_null())) {
            throw Error(fmt::format("'{}' is missing", info.name));
        }
    }
}

void throw_within(std::string_view field, const Error& error) {
    throw Error(fmt::format("{}: {}", field, error.cause()), error.file(), error.line());
}

}  // namespace toile::field_detail
