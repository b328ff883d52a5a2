#pragma once

#include "toile/sketch/facets.h"

namespace toile::sketch {

/// How many times as large, in length, the facets under a line are in `posed` as in `rest`. Widths are stored as they
/// are on `rest`, so this is how much wider the line looks. It is 1 where either has no area there.
[[nodiscard]] float stretch_under(std::span<const Point> line, const Facets& rest, const Facets& posed);

}  // namespace toile::sketch
