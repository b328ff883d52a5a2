#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace toile {

/// What a number stands for. Inside Toile: metres, kilograms, radians, seconds, years and fractions of 1.
enum class Quantity { number, length, mass, angle, time, age, fraction };

enum class LengthUnit { mm, cm, m, in };

constexpr auto enum_names(LengthUnit /*tag*/) {
    return std::array{"mm", "cm", "m", "in"};
}

[[nodiscard]] double metres_per(LengthUnit unit);

/// The size of a unit ("cm", "lb", "%", "deg") in Toile's own; nothing if it is not a unit of `quantity`.
[[nodiscard]] std::optional<double> unit_size(std::string_view unit, Quantity quantity);

/// A number as it was typed.
struct Amount {
    double value;  ///< in Toile's units if it had a unit, else the bare number
    bool had_unit;
};

/// Reads `172cm`, `1,72 m`, `5ft8in`, `5'8"`, `34 1/2in`, `140lb`, `20%` or a bare number, whatever the C locale.
/// Throws Error for anything else, and for a unit of another quantity.
[[nodiscard]] Amount parse_amount(std::string_view text, Quantity quantity);

/// Text for people, with its unit: lengths in `unit`; masses in pounds beside inches, else in kilograms.
[[nodiscard]] std::string format_amount(double value, Quantity quantity, LengthUnit unit = LengthUnit::cm);

}  // namespace toile
