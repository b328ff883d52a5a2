#include <fmt/format.h>

#include "table/csv.h"
#include "toile/io/measurement_table.h"

namespace toile {
namespace {

struct OutputColumn {
    std::string name;
    std::string unit;
    double size = 1;
};

OutputColumn column_for(const std::string& name, LengthUnit lengths) {
    const MeasurementInfo* info = find_measurement(name);
    const Quantity quantity = info ? info->quantity : Quantity::length;
    const std::map<Quantity, std::string> units{{Quantity::length, enum_names(lengths).at(std::size_t(lengths))},
                                                {Quantity::mass, lengths == LengthUnit::in ? "lb" : "kg"},
                                                {Quantity::angle, "deg"},
                                                {Quantity::age, "years"},
                                                {Quantity::fraction, "%"}};
    const std::string& unit = units.at(quantity);
    return {name, unit, unit_size(unit, quantity).value()};
}

}  // namespace

std::string encode_measurement_table(std::span<const MeasuredPerson> people, char separator, LengthUnit unit) {
    std::vector<OutputColumn> columns;
    std::map<std::string, std::size_t> places;
    std::string text = fmt::format("name{}sex", separator);
    for (const MeasuredPerson& person : people) {
        for (const auto& [name, value] : person.measurements) {
            if (places.emplace(name, columns.size()).second) {
                columns.push_back(column_for(name, unit));
                const std::string heading = fmt::format("{} ({})", name, columns.back().unit);
                text += separator + (find_measurement(name) ? heading : csv_text_cell(heading));
            }
        }
    }
    for (const MeasuredPerson& person : people) {
        std::vector<std::string> cells(columns.size());
        for (const auto& [name, value] : person.measurements) {
            const std::size_t place = places.at(name);
            cells[place] = fmt::format("{:.5g}", value / columns[place].size);
        }
        text += fmt::format("\n{1}{0}{2}{0}{3}", separator, csv_text_cell(person.name),
                            enum_names(person.sex).at(std::size_t(person.sex)),
                            fmt::join(cells, std::string_view(&separator, 1)));
    }
    return text + '\n';
}

}  // namespace toile
