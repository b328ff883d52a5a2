#pragma once

#include "region/loops.h"

namespace toile::sketch {

/// Whether more than `most` pairs of sides cross. Each crossing is a point of their triangulation, and there may be as
/// many as the square of their number. It is quick where sides in a row lie near one another.
[[nodiscard]] bool cross_more_than(std::span<const Vec2> points, std::span<const Side> sides, std::size_t most);

}  // namespace toile::sketch
