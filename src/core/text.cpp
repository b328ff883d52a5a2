#include "toile/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "toile/core/error.h"
#include "toile/core/spelling.h"
#include "toile/core/value.h"

namespace toile {
namespace {

constexpr std::size_t longest_name = 60;

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    std::iota(edits[0].begin(), edits[0].end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        edits[i][0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            edits[i][j] = std::min(
                {edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits.back().back();
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string valid_utf8(std::string_view text) {
    return parse_json(to_json(std::string(text))).text();
}

std::string nearest_name(std::string_view typed, std::span<const std::string> names) {
    TOILE_ASSERT(!names.empty());
    const std::string lower = lower_case(typed.substr(0, longest_name));
    return *std::ranges::min_element(names, {}, [&](const std::string& name) {
        const std::string candidate = lower_case(name);
        // "waist_girth" is nearer to "waist" than its six edits say.
        const bool related = std::min(lower.size(), candidate.size()) >= 3 &&
                             (lower.find(candidate) != std::string::npos || candidate.find(lower) != std::string::npos);
        const auto edits = static_cast<double>(edit_distance(lower, candidate));
        return related ? std::min(edits, 1.5 + edits / 100) : edits;
    });
}

void throw_unknown_name(std::string_view kind, std::string_view typed, std::span<const std::string> names) {
    const std::string unknown = fmt::format("unknown {} '{}'", kind, typed.substr(0, longest_name));
    throw Error(names.empty() ? unknown : fmt::format("{}; did you mean '{}'?", unknown, nearest_name(typed, names)));
}

}  // namespace toile
