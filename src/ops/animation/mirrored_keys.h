#pragma once

#include "toile/scene/animation.h"

namespace toile {

/// Keys with left and right swapped. Each joint's go to its partner, and each morph's to that of the other side.
/// With no skeleton, the transform is mirrored across X = 0 of its parent; a figure stays where it is.
[[nodiscard]] Keys mirrored_keys(const Keys& keys, const Skeleton* skeleton);

/// A rotation's keys as three angles if they are a quaternion, and the other way round. `joint` is the one whose own
/// rotation they are, if any.
[[nodiscard]] PropertyKeys in_other_terms(const PropertyKeys& rotation, const Joint* joint);

}  // namespace toile
