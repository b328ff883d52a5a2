#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toile {

/// What bare numbers are in.
struct ColumnUnit {
    std::string name;
    double size = 1;
};

/// What the heading of a column says.
struct Heading {
    std::string text;
    std::string name;                      ///< Toile's name of a measurement, or "sex"; empty if it is neither
    std::string unit;                      ///< as the heading spells it, if it gives one
    std::optional<ColumnUnit> usual_unit;  ///< of the survey that the name is from
    bool coded_sex = false;                ///< 1 is male and 2 female
};

[[nodiscard]] Heading read_heading(std::string_view text);

/// As `read_heading`, but also settles the names whose meaning hangs on the others.
[[nodiscard]] std::vector<Heading> read_headings(const std::vector<std::string>& cells);

/// Whether the column holds people's names.
[[nodiscard]] bool is_name_heading(std::string_view text);

/// The name that an unknown heading is a misspelling of; empty if none is that near.
[[nodiscard]] std::string meant_by_heading(std::string_view text);

/// The unit that a cell such as "(cm)" names; empty if it holds anything else.
[[nodiscard]] std::string unit_in_cell(std::string_view text);

}  // namespace toile
