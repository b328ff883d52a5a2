#include "toile/io/pen_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "table/csv.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"
#include "toile/core/units.h"

namespace toile {
namespace {

constexpr std::size_t max_bytes = std::size_t{64} << 20U;
constexpr double samples_a_second = 120;
constexpr const char* expected = "expected the header 'stroke,x,y,pressure', and then a row for each sample";

enum Column { stroke, x, y, pressure, time, tilt_x, tilt_y };

struct ColumnInfo {
    std::string_view name;
    Quantity quantity = Quantity::number;
    double bare_unit = 1;
};

constexpr std::array<ColumnInfo, 7> known_columns{{{"stroke"},
                                                   {"x"},
                                                   {"y"},
                                                   {"pressure", Quantity::fraction},
                                                   {"time", Quantity::time},
                                                   {"tilt_x", Quantity::angle, radians(1)},
                                                   {"tilt_y", Quantity::angle, radians(1)}}};

/// A heading such as "Tilt X (deg)", in its parts.
struct Heading {
    std::string name;
    std::string unit;

    explicit Heading(std::string_view cell) {
        // NumPy writes its header as a comment.
        cell.remove_prefix(cell.starts_with('#') ? 1 : 0);
        const std::size_t bracket = std::min(cell.find_first_of("(["), cell.size());
        name = lower_case(trimmed(cell.substr(0, bracket)));
        std::ranges::replace(name, ' ', '_');
        const std::string_view rest = cell.substr(std::min(bracket + 1, cell.size()));
        unit = trimmed(rest.substr(0, rest.find_first_of(")]")));
    }
};

bool is_header(const CsvRow& row) {
    const auto has = [&](std::string_view name) {
        return std::ranges::any_of(row.cells, [&](const std::string& cell) { return Heading(cell).name == name; });
    };
    return has("x") && has("y");
}

/// From the header on.
std::vector<CsvRow> rows_of(std::string_view text) {
    for (const char separator : {'\t', ';', '|', ','}) {
        if (std::ranges::any_of(parse_csv(text.substr(0, std::size_t{1} << 16U), separator, false), is_header)) {
            std::vector<CsvRow> rows = parse_csv(text, separator);
            rows.erase(rows.begin(), std::ranges::find_if(rows, is_header));
            return rows;
        }
    }
    return {};
}

class SampleReader {
public:
    SampleReader(CsvRow header, std::vector<std::string>& warnings) : header_(std::move(header)) {
        std::vector<std::string> unused;
        for (std::size_t place = 0; place < header_.cells.size(); ++place) {
            const Heading heading(header_.cells[place]);
            const auto* known = std::ranges::find(known_columns, heading.name, &ColumnInfo::name);
            if (known == known_columns.end()) {
                if (!heading.name.empty()) {
                    unused.push_back(text_of_cell(header_.cells[place].substr(0, 40)));
                }
                continue;
            }
            const auto column = known - known_columns.begin();
            if (std::exchange(places_[column], place)) {
                throw Error(fmt::format("two columns are headed '{}'", heading.name), {}, header_.line);
            }
            units_[column] = unit_size(heading.unit, known->quantity).value_or(known->bare_unit);
        }
        for (const Column column : {stroke, pressure}) {
            if (!places_[column]) {
                throw Error(fmt::format("there is no column '{}'; {}", known_columns[column].name, expected), {},
                            header_.line);
            }
        }
        if (!unused.empty()) {
            warnings.push_back(fmt::format("columns that were not used: {}", fmt::join(unused, ", ")));
        }
    }

    [[nodiscard]] bool holds_no_sample(const CsvRow& row) const {
        const auto is_rule = [](const std::string& cell) {
            return cell.find_first_not_of("-=:`") == std::string::npos;
        };
        return row.cells[0].starts_with('#') || row.cells == header_.cells || std::ranges::all_of(row.cells, is_rule);
    }

    /// Empty where the cell is, as in a sheet that names each stroke once.
    [[nodiscard]] std::string stroke_of(const CsvRow& row) const {
        const std::string_view name = cell(row, stroke);
        return std::string(name.ends_with(".0") ? name.substr(0, name.size() - 2) : name);
    }

    /// `index` is the sample's place in its stroke.
    [[nodiscard]] sketch::PenSample sample_of(const CsvRow& row, std::size_t index) const {
        if (row.cells.size() > header_.cells.size() &&
            !std::ranges::all_of(std::span(row.cells).subspan(header_.cells.size()), &std::string::empty)) {
            throw Error("the row has more cells than the header; a decimal comma needs quotes here");
        }
        return {.pixel = Eigen::Vector2d(number(row, x, -1e9, 1e9), number(row, y, -1e9, 1e9)).cast<float>(),
                .pressure = static_cast<float>(number(row, pressure, 0, 1)),
                .tilt = Vec2(tilt(row, tilt_x), tilt(row, tilt_y)),
                .seconds = places_[time] ? number(row, time, 0, 1e13) : static_cast<double>(index) / samples_a_second};
    }

private:
    [[nodiscard]] std::string_view cell(const CsvRow& row, Column column) const {
        const std::size_t place = places_[column].value_or(row.cells.size());
        return place < row.cells.size() ? std::string_view(row.cells[place]) : std::string_view();
    }

    [[nodiscard]] float tilt(const CsvRow& row, Column column) const {
        return cell(row, column).empty() ? 0 : static_cast<float>(number(row, column, radians(-90), radians(90)));
    }

    [[nodiscard]] double number(const CsvRow& row, Column column, double lowest, double highest) const {
        const ColumnInfo& info = known_columns[column];
        const std::string text = text_of_cell(cell(row, column));
        try {
            if (text.empty()) {
                throw Error("it is empty");
            }
            if (text.ends_with('-')) {
                throw Error(fmt::format("'{}' is no number; a minus sign goes first", text.substr(0, 40)));
            }
            const Amount amount = parse_amount(text, info.quantity);
            const double value = amount.value * (amount.had_unit ? 1 : units_[column]);
            if (value < lowest - 1e-6 || value > highest + 1e-6) {
                throw Error(fmt::format("'{}' is not from {:.4g} to {:.4g}", text.substr(0, 40),
                                        lowest / units_[column], highest / units_[column]));
            }
            return std::clamp(value, lowest, highest);
        } catch (const Error& error) {
            throw Error(fmt::format("column '{}': {}", info.name, error.cause()));
        }
    }

    CsvRow header_;
    std::array<std::optional<std::size_t>, known_columns.size()> places_;
    std::array<double, known_columns.size()> units_{};
};

}  // namespace

PenFile parse_pen_file(std::string_view text) {
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (text.find('\0') != std::string_view::npos) {
        throw Error("this is not UTF-8 text; save the table as 'CSV UTF-8'");
    }
    const std::vector<CsvRow> rows = rows_of(text);
    if (rows.empty()) {
        throw Error(trimmed(text).empty() ? "the file is empty" : expected);
    }
    PenFile file;
    const SampleReader reader(rows[0], file.warnings);
    std::string current;
    std::set<std::string> ended;
    bool comes_back = false;
    for (const CsvRow& row : std::span(rows).subspan(1)) {
        if (reader.holds_no_sample(row)) {
            continue;
        }
        if (std::string name = reader.stroke_of(row); file.strokes.empty() || (!name.empty() && name != current)) {
            if (ended.contains(name) && !std::exchange(comes_back, true)) {
                file.warnings.push_back(fmt::format("stroke {} comes back on line {}, and is drawn as a new stroke",
                                                    text_of_cell(name.substr(0, 40)), row.line));
            }
            ended.insert(std::exchange(current, std::move(name)));
            file.strokes.emplace_back();
        }
        try {
            std::vector<sketch::PenSample>& samples = file.strokes.back();
            if (samples.size() == sketch::max_stroke_points) {
                throw Error(fmt::format("a stroke has at most {} samples", sketch::max_stroke_points));
            }
            samples.push_back(reader.sample_of(row, samples.size()));
        } catch (const Error& error) {
            throw Error(error.cause(), {}, row.line);
        }
    }
    if (file.strokes.empty()) {
        throw Error("there is no sample under the header", {}, rows[0].line);
    }
    return file;
}

PenFile read_pen_file(const std::filesystem::path& path) {
    try {
        return parse_pen_file(read_file(path, max_bytes));
    } catch (const Error& error) {
        throw error.in(path.string(), error.line());
    }
}

}  // namespace toile
