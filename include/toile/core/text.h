#pragma once

#include <span>
#include <string>
#include <string_view>

namespace toile {

/// ASCII letters in lower case; other bytes as they are.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The text with a replacement character for each byte that is not UTF-8.
[[nodiscard]] std::string valid_utf8(std::string_view text);

/// The name that is the fewest edits away from `typed`. `names` must not be empty.
[[nodiscard]] std::string nearest_name(std::string_view typed, std::span<const std::string> names);

/// Throws Error: "unknown `kind` 'typed'; did you mean 'nearest'?".
[[noreturn]] void throw_unknown_name(std::string_view kind, std::string_view typed, std::span<const std::string> names);

}  // namespace toile
