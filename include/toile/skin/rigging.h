#pragma once

#include <array>
#include <span>

#include "toile/core/progress.h"
#include "toile/skin/figure.h"

namespace toile {

/// A skeleton, and the pose in which it lies inside some meshes.
struct Rig {
    Skeleton skeleton;
    Pose pose;
    bool humanoid = false;  ///< whether it has H-Anim's names and rest pose, so that walks and motion capture play
};

/// One line of a stick skeleton.
using Stick = std::array<Vec3, 2>;

/// A skeleton for any meshes: H-Anim's for an upright person, with fingers where they stand apart; for anything else,
/// joints at the branches and bends of its middle line. Throws Error if there is no face.
[[nodiscard]] Rig find_rig(std::span<const Surface> surfaces, Progress progress = {});

/// The skeleton that lines draw inside the meshes, whatever their order and direction. Each point is a joint, and each
/// line that leaves a branching point has a joint of its own there. Throws Error if no line has a length.
[[nodiscard]] Rig rig_from_sticks(std::span<const Stick> sticks, std::span<const Surface> surfaces);

/// The figure's meshes on another skeleton, with no weights yet. Morphs stay, and so do fixes whose joints do.
[[nodiscard]] Figure with_rig(Figure figure, const Rig& rig);

}  // namespace toile
