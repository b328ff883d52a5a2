#include "toile/io/measurement_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "table/columns.h"
#include "table/csv.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile {
namespace {

using Rows = std::vector<CsvRow>;

constexpr std::size_t max_table_bytes = std::size_t{32} << 20U;
constexpr std::size_t max_columns = 2000;
constexpr std::size_t rows_before_header = 50;
constexpr std::size_t longest_name = 200;
// The comma comes last: in a table of one column it is a decimal comma.
constexpr std::array separators{'\t', ';', '|', ','};

Rows first_rows(std::string_view text, char separator) {
    return parse_csv(text.substr(0, std::size_t{1} << 16U), separator, false);
}

std::string why_no_measurement(std::string_view text) {
    const std::string cause = "no heading names a measurement";
    for (const char separator : separators) {
        for (const CsvRow& row : first_rows(text, separator)) {
            for (const std::string& cell : row.cells) {
                if (const std::string meant = meant_by_heading(cell); !meant.empty()) {
                    return fmt::format("{}; did you mean '{}' for '{}'?", cause, meant, read_heading(cell).text);
                }
            }
        }
    }
    return cause + "; expected a first row such as 'sex,stature (cm),waist (cm)'";
}

std::size_t count_known(const std::vector<std::string>& cells) {
    const auto first = std::span(cells).first(std::min(cells.size(), max_columns));
    return std::ranges::count_if(first, [](const std::string& cell) { return !read_heading(cell).name.empty(); });
}

/// Where the names are: in one row, or down the first column.
struct Layout {
    char separator = ',';
    std::size_t header = 0;
    bool names_run_down = false;
    std::size_t known = 0;
};

/// Whichever reading of the file's start finds the most names.
Layout find_layout(std::string_view text) {
    Layout best;
    for (const char separator : separators) {
        const Rows rows = first_rows(text, separator);
        std::set<std::string> down;
        for (std::size_t r = 0; r < rows.size(); ++r) {
            const std::size_t known = r < rows_before_header ? count_known(rows[r].cells) : 0;
            if (known > best.known) {
                best = {separator, r, false, known};
            }
            if (rows[r].cells.size() > 1 && !read_heading(rows[r].cells[0]).name.empty()) {
                down.insert(rows[r].cells[0]);
            }
        }
        if (down.size() > std::max<std::size_t>(best.known, 1)) {
            best = {separator, 0, true, down.size()};
        }
    }
    if (best.known == 0) {
        throw Error(why_no_measurement(text));
    }
    return best;
}

/// A table with a line for each measurement, as one with a row for each person. Its rows have no one line.
Rows transposed(Rows rows) {
    const auto is_named = [](const CsvRow& row) {
        // "name,value" heads the two columns, where "name,Ana" says whose they are.
        const auto is_value = [](const std::string& cell) {
            return lower_case(cell).find("value") != std::string::npos || !unit_in_cell(cell).empty();
        };
        return is_name_heading(row.cells[0]) ? std::ranges::none_of(row.cells, is_value)
                                             : !read_heading(row.cells[0]).name.empty();
    };
    rows.erase(rows.begin(), std::ranges::find_if(rows, is_named));
    const std::size_t width =
        std::ranges::max(rows, {}, [](const CsvRow& row) { return row.cells.size(); }).cells.size();
    if (rows.size() > max_columns || width > max_columns) {
        throw Error(fmt::format("a table whose names run down holds at most {0} rows and {0} columns", max_columns));
    }
    Rows people(width, CsvRow{.cells = std::vector<std::string>(rows.size())});
    for (std::size_t r = 0; r < rows.size(); ++r) {
        for (std::size_t c = 0; c < rows[r].cells.size(); ++c) {
            people[c].cells[r] = std::move(rows[r].cells[c]);
        }
    }
    std::erase_if(people, [](const CsvRow& row) { return std::ranges::all_of(row.cells, &std::string::empty); });
    return people;
}

std::string_view cell_at(const CsvRow& row, std::size_t column) {
    return column < row.cells.size() ? std::string_view(row.cells[column]) : std::string_view();
}

/// If the row holds units where measurements should be, gives them to the headings.
bool take_units(const CsvRow& row, std::vector<Heading>& headings) {
    std::map<std::size_t, std::string> units;
    for (std::size_t c = 0; c < headings.size(); ++c) {
        if (find_measurement(headings[c].name) && !is_blank(cell_at(row, c))) {
            units[c] = unit_in_cell(row.cells[c]);
            if (units[c].empty()) {
                return false;
            }
        }
    }
    for (const auto& [column, unit] : units) {
        headings[column].unit = unit;
    }
    return !units.empty();
}

void check_not_cut_off(std::string_view text, const CsvRow& header, const Rows& rows) {
    const auto is_short = [&](const CsvRow& row) { return row.cells.size() < header.cells.size(); };
    if (!text.ends_with('\n') && !text.ends_with('\r') && is_short(rows.back()) &&
        std::ranges::count_if(rows, is_short) == 1) {
        throw Error(fmt::format("the file seems cut off: its last row has {} of {} cells", rows.back().cells.size(),
                                header.cells.size()),
                    {}, rows.back().line);
    }
}

/// Throws Error where two columns give one measurement.
std::vector<std::string> unused_headings(const std::vector<Heading>& headings, std::size_t name_column, int line) {
    std::map<std::string, std::string> used;
    std::vector<std::string> unused;
    for (std::size_t c = 0; c < headings.size(); ++c) {
        const Heading& heading = headings[c];
        if (heading.name.empty() && !heading.text.empty() && c != name_column) {
            const std::string meant = meant_by_heading(heading.text);
            unused.push_back(meant.empty() ? heading.text
                                           : fmt::format("{} (did you mean '{}'?)", heading.text, meant));
        } else if (!heading.name.empty() && !used.emplace(heading.name, heading.text).second) {
            throw Error(fmt::format("the columns '{}' and '{}' both give {}; rename or remove one", used[heading.name],
                                    heading.text, heading.name),
                        {}, line);
        }
    }
    return unused;
}

std::optional<Sex> read_sex(std::string_view cell, bool coded) {
    if (is_blank(cell)) {
        return std::nullopt;
    }
    if (const auto sex = sex_named(cell)) {
        return sex;
    }
    if (const double code = coded ? parse_amount(cell, Quantity::number).value : 0; code == 1 || code == 2) {
        return code == 1 ? Sex::male : Sex::female;
    }
    throw Error(fmt::format("'{}' is neither female nor male", cell.substr(0, 40)));
}

/// Seamly and many a spreadsheet hold 0 for what was not taken.
bool was_taken(std::string_view cell, const Heading& heading) {
    return !is_blank(cell) &&
           (cell.find_first_not_of("0.,") != std::string_view::npos || measurement_info(heading.name).minimum <= 0);
}

TableRow read_row(const CsvRow& cells, const std::vector<Heading>& headings, std::span<const Column> columns) {
    TableRow row{.line = cells.line};
    const auto failed = [&](const std::string& cause) {
        return TableRow{.line = row.line, .error = Error(cause, {}, row.line)};
    };
    for (std::size_t c = headings.size(); c < cells.cells.size(); ++c) {
        if (!cells.cells[c].empty()) {
            return failed(fmt::format("the row has {} cells under {} headings; a decimal comma needs quotes here",
                                      cells.cells.size(), headings.size()));
        }
    }
    for (std::size_t c = 0; c < headings.size(); ++c) {
        const Heading& heading = headings[c];
        const std::string_view cell = cell_at(cells, c);
        try {
            if (heading.name == "sex") {
                row.sex = read_sex(cell, heading.coded_sex);
            } else if (!heading.name.empty() && was_taken(cell, heading)) {
                const auto is_it = [&](const Column& column) { return column.heading.name == heading.name; };
                row.measurements[heading.name] = read_cell(*std::ranges::find_if(columns, is_it), cell);
            }
        } catch (const Error& error) {
            return failed(fmt::format("column '{}': {}", heading.text, error.cause()));
        }
    }
    return row.measurements.empty() && !row.sex ? failed("the row holds no measurement") : row;
}

std::vector<Column> measured_columns(const std::vector<Heading>& headings, const Rows& rows) {
    std::vector<Column> columns;
    for (std::size_t c = 0; c < headings.size(); ++c) {
        if (find_measurement(headings[c].name)) {
            columns.push_back({.heading = headings[c]});
            for (const CsvRow& row : rows) {
                columns.back().cells.push_back(cell_at(row, c));
            }
        }
    }
    return columns;
}

}  // namespace

std::optional<Sex> sex_named(std::string_view text) {
    static const std::map<std::string, Sex> words{{"f", Sex::female},     {"female", Sex::female}, {"w", Sex::female},
                                                  {"woman", Sex::female}, {"women", Sex::female},  {"fem", Sex::female},
                                                  {"m", Sex::male},       {"male", Sex::male},     {"man", Sex::male},
                                                  {"men", Sex::male}};
    const auto found = words.find(lower_case(trimmed(text.substr(0, text.find('.')))));
    return found == words.end() ? std::nullopt : std::optional(found->second);
}

MeasurementTable parse_measurement_table(std::string_view text, std::optional<LengthUnit> units) {
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (trimmed(text).empty()) {
        throw Error("the file is empty");
    }
    if (text.find('\0') != std::string_view::npos) {
        throw Error("this is not UTF-8 text; save the table as 'CSV UTF-8'");
    }
    const Layout layout = find_layout(text);
    Rows rows = parse_csv(text, layout.separator);
    if (layout.names_run_down) {
        rows = transposed(std::move(rows));
    }
    const CsvRow header = rows.at(layout.header);
    if (header.cells.size() > max_columns) {
        throw Error(fmt::format("a table holds at most {} columns", max_columns), {}, header.line);
    }
    std::vector<Heading> headings = read_headings(header.cells);
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(layout.header) + 1);
    std::erase_if(rows, [&](const CsvRow& row) {
        const bool comment = row.cells.size() == 1 && row.cells[0].starts_with('#');
        const bool rule = std::ranges::all_of(
            row.cells, [](const std::string& cell) { return cell.find_first_not_of("-=") == std::string::npos; });
        return comment || rule || row.cells == header.cells || take_units(row, headings);
    });
    if (rows.empty()) {
        throw Error("the table has no row under its headings", {}, header.line);
    }
    check_not_cut_off(text, header, rows);

    MeasurementTable table;
    const std::size_t name_column = std::ranges::find_if(header.cells, is_name_heading) - header.cells.begin();
    if (const auto unused = unused_headings(headings, name_column, header.line); !unused.empty()) {
        table.warnings.push_back(fmt::format("columns that were not used: {}", fmt::join(unused, ", ")));
    }
    std::vector<Column> columns = measured_columns(headings, rows);
    if (columns.empty()) {
        throw Error(why_no_measurement(text), {}, header.line);
    }
    if (std::string note = settle_units(columns, units); !note.empty()) {
        table.notes.push_back(std::move(note));
    }
    for (const CsvRow& row : rows) {
        table.rows.push_back(read_row(row, headings, columns));
        if (name_column < headings.size()) {
            table.rows.back().name = text_of_cell(cell_at(row, name_column).substr(0, longest_name));
        }
    }
    return table;
}

MeasurementTable read_measurement_table(const std::filesystem::path& path, std::optional<LengthUnit> units) {
    static const std::set<std::string> other_formats{".vit",  ".vst", ".smis", ".smms", ".json",
                                                     ".yaml", ".yml", ".xlsx", ".xls",  ".ods"};
    try {
        if (const std::string extension = lower_case(path.extension().string()); other_formats.contains(extension)) {
            throw Error(fmt::format("only CSV and TSV tables are read, not {} files; export it as CSV", extension));
        }
        MeasurementTable table = parse_measurement_table(read_file(path, max_table_bytes), units);
        for (TableRow& row : table.rows) {
            if (row.error) {
                row.error = row.error->in(path.string(), row.line);
            }
        }
        return table;
    } catch (const Error& error) {
        throw error.in(path.string(), error.line());
    }
}

std::map<std::string, double> parse_measurements(const std::map<std::string, std::string>& typed,
                                                 std::optional<LengthUnit> units, std::vector<std::string>& notes) {
    std::vector<Column> columns;
    columns.reserve(typed.size());
    for (const auto& [name, text] : typed) {
        columns.push_back({.heading = {.text = name, .name = name}, .cells = {text}});
    }
    const std::string note = settle_units(columns, units);
    std::map<std::string, double> values;
    for (const Column& column : columns) {
        try {
            values[column.heading.name] = read_cell(column, column.cells[0]);
        } catch (const Error& error) {
            const bool named = error.cause().find(column.heading.name) != std::string::npos;
            throw named ? error : Error(fmt::format("{}: {}", column.heading.name, error.cause()));
        }
    }
    if (!note.empty()) {
        notes.push_back(note);
    }
    return values;
}

}  // namespace toile
