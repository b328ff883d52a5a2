#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace toile {

struct CsvRow {
    int line = 0;  ///< on which it ends
    std::vector<std::string> cells;
};

/// The rows that hold anything. Throws Error at a quote that is never closed, unless `text` is only a file's start.
[[nodiscard]] std::vector<CsvRow> parse_csv(std::string_view text, char separator, bool whole_file = true);

/// Text as one cell: in quotes, and kept from being taken for a formula by a spreadsheet.
[[nodiscard]] std::string csv_text_cell(std::string text);

/// What a cell of text says, on one line, without the mark that `csv_text_cell` puts before a formula.
[[nodiscard]] std::string text_of_cell(std::string_view cell);

}  // namespace toile
