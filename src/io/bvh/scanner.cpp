#include "bvh/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::bvh {
namespace {

bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

/// Control characters count as blanks: old exporters end a file with NUL or Ctrl-Z.
bool is_blank(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

bool is_brace(char letter) {
    return letter == '{' || letter == '}';
}

}  // namespace

void Scanner::skip_blanks() {
    while (!rest_.empty() && is_blank(rest_[0]) && !is_line_end(rest_[0])) {
        rest_.remove_prefix(1);
    }
    if (rest_.starts_with('#') || rest_.starts_with("//")) {
        rest_.remove_prefix(std::ranges::find_if(rest_, is_line_end) - rest_.begin());
    }
}

void Scanner::skip_lines() {
    int line = line_;
    while (at_line_end() && !rest_.empty()) {
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
        ++line;
    }
    // The end of the text belongs to the last line that holds anything.
    if (!rest_.empty()) {
        line_ = line;
    }
}

bool Scanner::at_line_end() {
    skip_blanks();
    return rest_.empty() || is_line_end(rest_[0]);
}

bool Scanner::at_end() {
    skip_lines();
    return rest_.empty();
}

std::string_view Scanner::word() {
    if (at_end()) {
        return {};
    }
    const auto* end = std::ranges::find_if(rest_, [](char letter) { return is_blank(letter) || is_brace(letter); });
    const std::string_view found = rest_.substr(0, std::max<std::ptrdiff_t>(end - rest_.begin(), 1));
    rest_.remove_prefix(found.size());
    return found;
}

std::string_view Scanner::name() {
    const std::string_view found = rest_.substr(0, rest_.find_first_of("{\r\n"));
    rest_.remove_prefix(found.size());
    return trimmed(found);
}

bool Scanner::accept(std::string_view keyword) {
    const std::string_view next = peek();
    if (lower_case(next.substr(0, next.find(':'))) != lower_case(keyword)) {
        return false;
    }
    skip_lines();
    rest_.remove_prefix(keyword.size());
    if (!at_line_end() && rest_[0] == ':') {
        rest_.remove_prefix(1);
    }
    return true;
}

void Scanner::expect(std::string_view keyword) {
    if (!accept(keyword)) {
        fail_expecting(fmt::format("'{}'", keyword), word());
    }
}

double Scanner::number(std::string_view what) {
    const std::string_view found = word();
    const std::string_view signless = found.substr(found.starts_with('+') ? 1 : 0);
    std::array<char, 400> digits;
    if (signless.size() <= digits.size()) {
        const char* end = std::ranges::replace_copy(signless, digits.begin(), ',', '.').out;
        double value = 0;
        const auto [stop, error] = std::from_chars(digits.data(), end, value);
        if (error == std::errc() && stop == end && std::isfinite(value)) {
            if (std::abs(value) > 1e9) {
                throw Error(fmt::format("{} is too large for {}", value, what), {}, line_);
            }
            return value;
        }
    }
    fail_expecting(what, found);
}

void Scanner::fail_expecting(std::string_view what, std::string_view found) const {
    if (found.empty() || rest_.empty()) {
        throw Error(fmt::format("the file is cut off where {} should be", what), {}, line_);
    }
    throw Error(fmt::format("expected {}, found '{}'", what, valid_utf8(found.substr(0, 40))), {}, line_);
}

}  // namespace toile::bvh
