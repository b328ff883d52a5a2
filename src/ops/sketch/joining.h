#pragma once

#include <span>

#include "toile/ops/operation.h"

namespace toile {

inline constexpr std::size_t max_joined_planes = 64;

/// One polyhedral canvas that looks as the planes do together, with no name. It has the world's axes, and its origin
/// at the mean of theirs. Warns of what it cannot keep, and throws Error at what only a plane can hold.
[[nodiscard]] Object joined_canvas(const Scene& scene, std::span<const ObjectId> planes, std::optional<double> time,
                                   Report& report);

}  // namespace toile
