#pragma once

#include <vector>

#include "toile/motion/clip.h"

namespace toile::motion {

/// Where a joint is in its clip's world.
struct Placement {
    Vec3 position;
    Quat rotation;

    /// A direction of the world, in the joint's axes.
    [[nodiscard]] Vec3 local(const Vec3& direction) const { return rotation.conjugate() * direction; }
};

/// One for each joint.
using Placements = std::vector<Placement>;

[[nodiscard]] inline Vec3 bone(const Placements& at, int from, int to) {
    return at[to].position - at[from].position;
}

/// The clip with arrays of frames for its curves, and with the scale of its joints taken into the lengths of its bones.
[[nodiscard]] Clip in_frames(Clip clip);

/// The clip with a nameless joint at each site that ends a chain (BVH's End Site), so that last bones have a direction.
[[nodiscard]] Clip with_tips(Clip clip);

[[nodiscard]] Placements place_joints(const Clip& clip, int frame);

/// The rest rotations with the first frame's translations: some files keep their bone lengths in channels alone.
[[nodiscard]] Placements zero_pose(const Clip& clip);

/// A few hundred frames, evenly spread, to draw statistics from.
[[nodiscard]] std::vector<int> survey_frames(const Clip& clip);

}  // namespace toile::motion
