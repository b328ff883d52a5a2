#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "toile/core/units.h"

namespace toile {

enum class Sex { female, male };

constexpr auto enum_names(Sex /*tag*/) {
    return std::array{"female", "male"};
}

struct MeasurementInfo {
    std::string_view name;
    std::string_view label;
    std::string_view group;  ///< a heading for panels and the manual
    Quantity quantity;
    double minimum;  ///< no adult lies outside these bounds
    double maximum;
    bool sided;  ///< whether `l_` and `r_` may go before the name; without them it means both sides
    std::string_view definition;
};

[[nodiscard]] std::span<const MeasurementInfo> measurement_catalogue();

/// By name, with or without a side; null if there is none.
[[nodiscard]] const MeasurementInfo* find_measurement(std::string_view name);

/// The same, but throws Error with the nearest name.
[[nodiscard]] const MeasurementInfo& measurement_info(std::string_view name);

/// Throws Error if no adult has this value.
void check_measurement(std::string_view name, double value);

}  // namespace toile
