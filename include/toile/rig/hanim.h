#pragma once

#include <span>
#include <string>

#include "toile/rig/skeleton.h"

namespace toile {

/// A joint of ISO/IEC 19774-1 (H-Anim 2), up to level of articulation 3.
struct HAnimJoint {
    std::string name;
    std::string parent;  ///< at level 3; empty at the root
    int level;           ///< the lowest level that has this joint
    std::optional<JointLimits> limits;
};

/// The 94 joints of level 3, parents first.
[[nodiscard]] std::span<const HAnimJoint> hanim_joints();

/// A skeleton with some joints left out, and what became of each joint of the one that it came from.
struct ReducedSkeleton {
    Skeleton skeleton;
    std::vector<int> heir;    ///< by old index: the joint itself if it stays, else its nearest ancestor that does
    std::vector<int> source;  ///< by new index: the old index
};

/// Keeps the joints of H-Anim levels 0 to `level`; twist joints stay at level 3 alone.
/// `skeleton` must rest with no joint turned.
[[nodiscard]] ReducedSkeleton at_hanim_level(const Skeleton& skeleton, int level);

}  // namespace toile
