#pragma once

#include <span>
#include <vector>

#include "toile/skin/rigging.h"

namespace toile::bind {

struct StickPoint {
    Vec3 place;
    int parent = -1;
    std::vector<int> children;
    int twin = -1;  ///< its mirror image: itself on the mirror plane, and -1 if there is none
    int side = 0;   ///< 1 on the left and -1 on the right, if it has a twin there
};

/// The ends of some sticks as one tree, parents first. It does not depend on the sticks' order or direction. Loops are
/// cut, and pieces that lie apart are joined where they are nearest. `left` settles the sides of a symmetric one.
/// Throws Error if no stick has a length, or if there are too many.
[[nodiscard]] std::vector<StickPoint> stick_tree(std::span<const Stick> sticks, const Vec3& left);

}  // namespace toile::bind
