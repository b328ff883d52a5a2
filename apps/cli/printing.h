#pragma once

#include <string>

#include "toile/core/units.h"
#include "toile/core/value.h"

// What each command prints for people, from the data that --json would print. Lengths are shown in `unit`.

namespace toile::cli {

[[nodiscard]] std::string describe_fit(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_measurements(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_crowd(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_duration(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_render(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_objects(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_script(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_samples(const Value& data, LengthUnit unit);
[[nodiscard]] std::string describe_names(const Value& data, LengthUnit unit);

}  // namespace toile::cli
