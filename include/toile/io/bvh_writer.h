#pragma once

#include <functional>
#include <string>

#include "toile/core/units.h"
#include "toile/rig/skeleton.h"

namespace toile {

struct BvhMotion {
    int frame_count = 1;
    double frame_time = 1.0 / 24;
    /// `world_from_joint` for each joint at a frame, in metres. It is asked once for each, in order.
    std::function<std::vector<Affine>(int frame)> joints_at;
};

/// Biovision text, Y up, in which every joint is where `motion` has it.
///
/// The zero pose is the skeleton's rest, with the rest rotations folded into the offsets. A joint has position channels
/// if it moves on its parent, which is also how a scale shows. Driven joints are left out, and several roots get a
/// common one. Throws Error at a skeleton with no joints, and past the limits within which such a file is read.
[[nodiscard]] std::string encode_bvh(const Skeleton& skeleton, const BvhMotion& motion,
                                     LengthUnit unit = LengthUnit::cm);

}  // namespace toile
