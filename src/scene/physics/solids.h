#pragma once

#include "toile/physics/solid.h"
#include "toile/scene/physics_part.h"

namespace toile {

/// A matrix's place and turn, with no scale.
[[nodiscard]] Transform rigid_part(const Affine& matrix);

/// What collides of some objects as they are at a time, in the rigid frame of the first. It is convex piece by piece
/// if the settings are those of something simulated. Empty if they have no surface and no strokes.
[[nodiscard]] physics::Solid solid_of(const Scene& scene, std::span<const ObjectId> members, double time,
                                      const PhysicsSettings& settings);

}  // namespace toile
