#pragma once

#include <string_view>

namespace toile::bvh {

/// Splits BVH text into words, and knows the line of each. Braces are words of their own; `#` and `//` start comments.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    /// The next word, on any line; empty at the end of the text.
    std::string_view word();
    [[nodiscard]] std::string_view peek() const { return Scanner(*this).word(); }

    /// What is left of the line, up to any brace: names may hold spaces.
    std::string_view name();

    /// Takes `keyword`, in any letter case and with or without a colon after it, if it comes next.
    bool accept(std::string_view keyword);
    void expect(std::string_view keyword);

    /// With a decimal point or comma. `what` names the number in an error.
    double number(std::string_view what);

    /// Whether the line holds no more words.
    [[nodiscard]] bool at_line_end();
    [[nodiscard]] bool at_end();
    [[nodiscard]] int line() const { return line_; }

    /// Throws Error: "expected `what`, found `found`", or that the file is cut off if nothing was found.
    [[noreturn]] void fail_expecting(std::string_view what, std::string_view found) const;

private:
    void skip_blanks();
    void skip_lines();

    std::string_view rest_;
    int line_ = 1;
};

}  // namespace toile::bvh
