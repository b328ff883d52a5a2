#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toile/body/measurements.h"
#include "toile/core/error.h"

namespace toile {

/// One person of a table.
struct TableRow {
    int line = 0;
    std::string name;  ///< empty where the table gives none
    std::optional<Sex> sex;
    std::map<std::string, double> measurements;  ///< by Toile's names, in its units
    std::optional<Error> error;                  ///< why the row is of no use, with its line and column
};

struct MeasurementTable {
    std::vector<TableRow> rows;
    std::vector<std::string> warnings;  ///< the columns that were not used
    std::vector<std::string> notes;     ///< the units that were inferred
};

/// Reads CSV or TSV as docs/files.md describes it. `units` is for the bare numbers of columns that name no unit.
/// A fault in one row stays in that row. Throws Error at a fault of the whole table, such as a unit that is in doubt.
[[nodiscard]] MeasurementTable parse_measurement_table(std::string_view text, std::optional<LengthUnit> units = {});

/// The same from a file, which every error, the rows' too, then names.
[[nodiscard]] MeasurementTable read_measurement_table(const std::filesystem::path& path,
                                                      std::optional<LengthUnit> units = {});

/// Values as a user types them, by Toile's names, read like one row of a table. Adds what it inferred to `notes`.
/// Throws Error at a value that no adult has, or whose unit is in doubt.
[[nodiscard]] std::map<std::string, double> parse_measurements(const std::map<std::string, std::string>& typed,
                                                               std::optional<LengthUnit> units,
                                                               std::vector<std::string>& notes);

/// Toile's name for a column's heading in any vocabulary that it knows: "stature" for "Height (cm)".
[[nodiscard]] std::optional<std::string> measurement_for_heading(std::string_view heading);

/// `female`, `F`, `woman`, `m` and the like; nothing for any other text.
[[nodiscard]] std::optional<Sex> sex_named(std::string_view text);

/// Someone who was measured.
struct MeasuredPerson {
    std::string name;
    Sex sex = Sex::female;
    std::vector<std::pair<std::string, double>> measurements;  ///< a name that is not Toile's is taken for a length
};

/// A table that `parse_measurement_table` reads, with a unit in each heading.
[[nodiscard]] std::string encode_measurement_table(std::span<const MeasuredPerson> people, char separator = ',',
                                                   LengthUnit unit = LengthUnit::cm);

}  // namespace toile
