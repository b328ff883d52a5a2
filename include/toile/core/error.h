#pragma once

#include <stdexcept>
#include <string>

namespace toile {

/// Bad input or a failed job. `what()` is one line for the user: "file:line: cause".
class Error : public std::runtime_error {
public:
    /// `line` counts from 1; 0 means that there is none.
    explicit Error(std::string cause, std::string file = {}, int line = 0);

    [[nodiscard]] const std::string& cause() const { return cause_; }
    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] int line() const { return line_; }

    /// This error, placed in a file unless it already is.
    [[nodiscard]] Error in(const std::string& file, int line = 0) const;

private:
    std::string cause_;
    std::string file_;
    int line_;
};

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace toile

/// Stops the program at a bug, in every build type. Bad input throws Error instead.
#define TOILE_ASSERT(condition) ((condition) ? void() : ::toile::fail_assertion(#condition, __FILE__, __LINE__))
