#pragma once

#include <span>

#include "toile/core/progress.h"
#include "toile/rig/skeleton.h"

namespace toile::physics {

/// The joints that trail from `first` on, in the skeleton's order: as far as `last`, or with none, as far as the
/// skeleton runs on without a fork. With `branches`, all that hangs on those too. Driven joints are left out.
/// It is empty if `last` does not hang on `first`.
[[nodiscard]] std::vector<int> trailing_joints(const Skeleton& skeleton, int first, std::optional<int> last,
                                               bool branches);

/// How such joints are animated, at even times from 0.
struct ChainMotion {
    double rate = 120;                      ///< samples a second
    std::vector<Affine> world_from_parent;  ///< of the first joint, for each sample
    std::vector<Transform> posed;           ///< each joint, sample after sample
};

struct ChainSprings {
    double frequency = 3;  ///< at which the whole chain swings by itself, however many joints it has
    double damping = 0.4;  ///< 1 is critical
    double gravity = 0;    ///< the share of its weight that it feels
};

/// Simulates the bones as rods whose joints are pulled toward their animated turns by springs. Gives each joint's lag,
/// sample after sample. The chain starts settled and moving with its parent, and ignores jumps, as of stepped keys.
[[nodiscard]] std::vector<Vec3> follow_through(const Skeleton& skeleton, std::span<const int> joints,
                                               const ChainMotion& motion, const ChainSprings& springs,
                                               const Progress& progress = {});

/// A joint's rotation with a lag, which is a rotation vector in its own frame. The result is within the joint's limits,
/// or no further outside them than `rotation` is.
[[nodiscard]] Quat lagged(const Joint& joint, const Quat& rotation, const Vec3& lag);

}  // namespace toile::physics
