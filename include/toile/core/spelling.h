#pragma once

#include <cstddef>
#include <string_view>

namespace toile {

/// The fewest letters added, dropped or replaced, and swaps of neighbours, that turn `a` into `b`.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

/// Whether one such edit turns `typed` into `name`.
[[nodiscard]] inline bool is_misspelling(std::string_view typed, std::string_view name) {
    return typed.size() <= name.size() + 1 && edit_distance(typed, name) == 1;
}

}  // namespace toile
