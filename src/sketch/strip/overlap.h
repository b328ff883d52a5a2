#pragma once

#include <span>

#include "toile/core/math.h"

namespace toile::sketch {

/// A ribbon that never folds cannot meet itself while all its edges point within this angle: a line across that
/// direction then cuts it once. It is short of pi by what the angles' sums may be out.
inline constexpr float safe_spread = 3;

/// One segment of a ribbon, with the join or the caps at its ends.
struct Link {
    Vec2 from;
    Vec2 to;
    float radius;  ///< the greater of its ends'
    float along;   ///< the way to its end, with the jumps between runs
    float turned;  ///< all that the edges have turned before it, either way; a new run adds more than `safe_spread`
    float flare;   ///< the angle between its own two edges
};

/// False only if no two links of a ribbon that never folds cover the same place. Takes a time in proportion to their
/// number, and says true if that is not enough.
[[nodiscard]] bool may_meet(std::span<const Link> links);

}  // namespace toile::sketch
