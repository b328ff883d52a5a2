#pragma once

#include "region/loops.h"

namespace toile::sketch {

/// Whether more than `most` pairs of sides cross. Each crossing is a point of their triangulation, and there may be as
/// many as the square of their number.
[[nodiscard]] bool cross_more_than(std::span<const Vec2> points, std::span<const Side> sides, std::size_t most);

/// Leaves no two sides crossing, by snap rounding: the points go to the finest even grid that floats have
/// there, crossings are added after them, and each side is led through all those whose cells it meets.
/// The triangulation's own rounded crossings can fail where several sides nearly coincide, as a line and its fills do.
void uncross(Rim& rim);

/// For each side, the way from its middle straight to its left until it meets another, or `most` if that is less.
[[nodiscard]] std::vector<float> depths_behind(const Rim& rim, float most);

}  // namespace toile::sketch
