#pragma once

#include "toile/rig/skeleton.h"

namespace toile {

/// How far `rotation` (in the parent's frame, as in a Pose) turns a joint from rest about X, Y and Z, in the terms of
/// its JointLimits. A joint with none twists about Y.
[[nodiscard]] Vec3 joint_angles(const Joint& joint, const Quat& rotation);

/// The inverse of `joint_angles`.
[[nodiscard]] Quat joint_rotation(const Joint& joint, const Vec3& angles);

}  // namespace toile
