#pragma once

#include <functional>
#include <optional>

#include "toile/core/value.h"

namespace toile {

/// A copy of `value` in which whatever `swap` gives a replacement for, at any depth, is replaced.
[[nodiscard]] Value rewritten(const Value& value, const std::function<std::optional<Value>(const Value&)>& swap);

}  // namespace toile
