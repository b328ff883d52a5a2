#include "toile/core/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace toile {
namespace {

std::string one_line(const std::string& cause, const std::string& file, int line) {
    std::string text = cause;
    if (!file.empty()) {
        text = line > 0 ? fmt::format("{}:{}: {}", file, line, cause) : fmt::format("{}: {}", file, cause);
    } else if (line > 0) {
        text = fmt::format("line {}: {}", line, cause);
    }
    // Causes quote what the user gave, which may hold line ends and terminal escapes.
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
}

}  // namespace

Error::Error(std::string cause, std::string file, int line)
    : std::runtime_error(one_line(cause, file, line)), cause_(std::move(cause)), file_(std::move(file)), line_(line) {}

Error Error::in(const std::string& file, int line) const {
    return file_.empty() ? Error(cause_, file, line_ > 0 ? line_ : line) : *this;
}

void fail_assertion(const char* condition, const char* file, int line) {
    fmt::print(stderr, "{}:{}: a bug in Toile: '{}' does not hold\n", file, line, condition);
    std::abort();
}

}  // namespace toile
