#pragma once

#include <array>

namespace toile {

enum class UpAxis { y, z };

constexpr auto enum_names(UpAxis /*tag*/) {
    return std::array{"y", "z"};
}

}  // namespace toile
