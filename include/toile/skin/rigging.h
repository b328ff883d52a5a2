#pragma once

#include <array>
#include <optional>
#include <span>

#include "toile/core/progress.h"
#include "toile/skin/figure.h"

namespace toile {

/// A skeleton, and the pose in which it lies inside some meshes.
struct Rig {
    Skeleton skeleton;
    Pose pose;
};

/// A `person` gets H-Anim's skeleton. A `creature` is anything else.
enum class Build { person, creature };

constexpr auto enum_names(Build /*tag*/) {
    return std::array{"person", "creature"};
}

/// One line of a stick skeleton.
using Stick = std::array<Vec3, 2>;

/// Whether the meshes have the outline of a person who stands with Y up. Throws Error if there is no face.
[[nodiscard]] bool is_upright_person(std::span<const Surface> surfaces);

/// A skeleton for any meshes: H-Anim's for an upright person, with fingers where they stand apart; for anything else,
/// joints at the branches and bends of its middle line. Throws Error if there is no face, or no person to be had.
[[nodiscard]] Rig find_rig(std::span<const Surface> surfaces, std::optional<Build> build = {},
                           const Progress& progress = {});

/// The skeleton that lines draw inside the meshes, whatever their order and direction. Each point is a joint, and each
/// limb that leaves a branching point has a joint of its own there. A person's gets H-Anim's names and rest pose.
/// There need be no surfaces. Throws Error if no line has a length.
[[nodiscard]] Rig rig_from_sticks(std::span<const Stick> sticks, std::span<const Surface> surfaces,
                                  std::optional<Build> build = {});

/// Whether a skeleton has H-Anim's root and rest pose, so that walks and motion capture can play on it.
[[nodiscard]] bool rests_as_hanim(const Skeleton& skeleton);

/// The rig turned, moved and evenly scaled. An H-Anim skeleton still rests on the floor, facing +Z.
[[nodiscard]] Rig moved_rig(Rig rig, const Affine& matrix);

/// The figure as it stands in `pose` and is then moved by `matrix`, with that as its bind pose.
[[nodiscard]] Figure rebound_in(Figure figure, const Pose& pose, const Affine& matrix = Affine::Identity());

/// The figure's meshes on another skeleton, with no weights yet. Morphs stay, and so do fixes whose joints do.
[[nodiscard]] Figure with_rig(Figure figure, const Rig& rig);

}  // namespace toile
