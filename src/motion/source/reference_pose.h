#pragma once

#include <optional>

#include "source/humanoid.h"

namespace toile::motion {

/// The turn from Toile's axes to those in which the pose stands upright, with straight legs and arms alike.
/// Nothing if the pose is no standing figure.
[[nodiscard]] std::optional<Quat> standing_axes(const Humanoid& body, const Placements& at);

/// Whether the body jumps between two frames in a way that no actor can, as after a T pose that was put in front.
[[nodiscard]] bool is_cut(float jump_before, float jump, float jump_after);

/// How far a wrist or an ankle moves at most from one pose to another, in leg lengths.
[[nodiscard]] float jump_between(const Humanoid& body, const Placements& a, const Placements& b);

/// Whether the first frame stands apart from the take.
[[nodiscard]] bool starts_with_cut(const Clip& clip, const Humanoid& body);

/// A pose in which the actor stands level, upright and facing +Z.
struct ReferencePose {
    Placements at;
    bool shown = false;  ///< it is a frame of the clip, rather than the zero pose
};

/// A T pose at the start of the clip, or else the zero pose. Nothing where neither is a standing figure.
[[nodiscard]] std::optional<ReferencePose> find_reference_pose(const Clip& clip, const Humanoid& body);

/// The coordinate axis, of either sign, that lies within `tolerance` of `direction`; else that direction as a unit.
[[nodiscard]] Vec3 snapped(const Vec3& direction, float tolerance);

}  // namespace toile::motion
