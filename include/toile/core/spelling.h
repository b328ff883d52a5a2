#pragma once

#include <algorithm>
#include <string_view>

namespace toile {

/// Whether one letter added, dropped or replaced, or one swap of neighbours, turns `typed` into `name`.
[[nodiscard]] constexpr bool is_misspelling(std::string_view typed, std::string_view name) {
    while (!typed.empty() && name.starts_with(typed.front())) {
        typed.remove_prefix(1);
        name.remove_prefix(1);
    }
    while (!typed.empty() && name.ends_with(typed.back())) {
        typed.remove_suffix(1);
        name.remove_suffix(1);
    }
    const bool swapped = typed.size() == 2 && name.size() == 2 && typed[0] == name[1] && typed[1] == name[0];
    return swapped || std::max(typed.size(), name.size()) == 1;
}

}  // namespace toile
