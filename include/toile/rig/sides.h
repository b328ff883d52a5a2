#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace toile {

/// A figure's own left and right.
enum class BodySide { left, right };

constexpr auto enum_names(BodySide /*tag*/) {
    return std::array{"left", "right"};
}

struct SidedName {
    BodySide side;
    std::string other;  ///< the same name on the other side
};

/// Reads the side from names such as l_knee, thigh.R, LeftArm, lShin and Bip01 R Calf.
[[nodiscard]] std::optional<SidedName> sided_name(std::string_view name);

}  // namespace toile
