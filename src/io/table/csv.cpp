#include "table/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

constexpr std::size_t max_cells = 8'000'000;
constexpr std::string_view formula_starts = "=+-@\t\r";

struct Collector {
    std::vector<CsvRow> rows;
    std::vector<std::string> cells;
    std::size_t cell_count = 0;
    int line = 0;
    int last_row_line = 0;

    static void end_cell(void* bytes, std::size_t size, void* collector) {
        auto& self = *static_cast<Collector*>(collector);
        if (++self.cell_count <= max_cells) {
            self.cells.emplace_back(trimmed(std::string_view(static_cast<const char*>(bytes), size)));
        }
    }

    static void end_row(int /*terminator*/, void* collector) {
        auto& self = *static_cast<Collector*>(collector);
        if (!std::ranges::all_of(self.cells, &std::string::empty)) {
            self.rows.push_back({self.line, std::move(self.cells)});
        }
        self.cells.clear();
        self.last_row_line = self.line;
    }
};

/// Takes a line, with its ending of any kind, off the front of `text`.
std::string_view take_line(std::string_view& text) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    const std::string_view line = text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    text.remove_prefix(line.size());
    return line;
}

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char separator, bool whole_file) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, 1U << 16U);

    Collector collector;
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        ++collector.line;
        if (csv_parse(&parser, line.data(), line.size(), Collector::end_cell, Collector::end_row, &collector) !=
            line.size()) {
            throw Error(csv_strerror(csv_error(&parser)), {}, collector.line);
        }
        if (collector.cell_count > max_cells) {
            throw Error(fmt::format("a table holds at most {} cells", max_cells));
        }
    }
    // Only the end is read strictly: within a cell, the inch mark of 5'8" is no error.
    csv_set_opts(&parser, whole_file ? CSV_STRICT | CSV_STRICT_FINI : 0);
    if (csv_fini(&parser, Collector::end_cell, Collector::end_row, &collector) != 0) {
        throw Error("a quote is never closed: the file may be cut off", {}, collector.last_row_line + 1);
    }
    return std::move(collector.rows);
}

std::string csv_text_cell(std::string text) {
    if (text.find_first_of(formula_starts) == 0) {
        text.insert(text.begin(), '\'');
    }
    std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(cell.data(), cell.size(), text.data(), text.size());
    return cell;
}

std::string text_of_cell(std::string_view cell) {
    cell.remove_prefix(cell.starts_with('\'') && cell.find_first_of(formula_starts) == 1 ? 1 : 0);
    std::string text = valid_utf8(cell);
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
}

}  // namespace toile
