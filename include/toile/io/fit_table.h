#pragma once

#include <span>
#include <string>

#include "toile/core/units.h"
#include "toile/core/value.h"

namespace toile {

/// CSV with a row for each of the `garments` that the operation "fit_report" gives. Names stay text.
[[nodiscard]] std::string encode_fit_table(std::span<const Value> garments, LengthUnit unit);

}  // namespace toile
