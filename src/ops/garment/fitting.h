#pragma once

#include <span>

#include "toile/ops/operation.h"

namespace toile {

/// How garments fit in their bodies' bind poses: `garments`, a record for each that is sewn; the greatest `max_strain`;
/// and `ease`, at each girth of the last of them that goes round it.
[[nodiscard]] Value fit_of(const Scene& scene, std::span<const ObjectId> garments);

}  // namespace toile
