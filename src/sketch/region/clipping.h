#pragma once

#include "region/loops.h"

namespace toile::sketch {

/// What any of the parts covers. A part covers the places that its loops wind about. In all that these functions give,
/// outer loops run anticlockwise and holes clockwise.
[[nodiscard]] Loops united(std::span<const Loops> parts);

/// Nothing if `bite`, which covers what it winds about, takes next to nothing of the even-odd `area`.
[[nodiscard]] std::optional<Loops> bitten(const Loops& area, const Loops& bite);

/// The area that lies in one and not in the other, by the even-odd rule.
[[nodiscard]] double area_between(const Loops& a, const Loops& b);

/// What a disc sweeps along a path of pixels.
[[nodiscard]] Loops swept(std::span<const Vec2> path, float radius);

}  // namespace toile::sketch
