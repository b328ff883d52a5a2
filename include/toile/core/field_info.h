#pragma once

#include <limits>
#include <string_view>

#include "toile/core/units.h"

namespace toile {

/// One row of a struct's table of fields. Saving, panels, scripts and the reference all read that table:
///
///     struct Lamp {
///         double height = 2;
///         static void fields(auto& self, auto&& field) {
///             field(self.height, {.name = "height", .quantity = Quantity::length, .minimum = 0});
///         }
///         void validate() const;  // optional: throws Error; called after each read
///     };
///
/// An enum lists its names, in order, in a function `enum_names(Enum)`. A struct of plain numbers with no padding
/// may declare `static constexpr bool packed = true` instead of a table: its arrays are then stored as bytes.
/// fields.h reads and writes through the tables.
struct FieldInfo {
    std::string_view name;
    std::string_view help;
    Quantity quantity = Quantity::number;
    double minimum = -std::numeric_limits<double>::infinity();
    double maximum = std::numeric_limits<double>::infinity();
    bool keyable = false;
    bool required = false;  ///< otherwise a field that is left out keeps its default
};

}  // namespace toile
