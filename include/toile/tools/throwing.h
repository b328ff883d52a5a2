#pragma once

#include "toile/scene/physics_bake.h"
#include "toile/tools/gesture.h"

namespace toile {

/// An object's throw, drawn from its middle to where that speed alone would take it in a moment.
struct ThrowArrow {
    static constexpr float seconds = 0.25F;

    ObjectId object = 0;
    ThrowOrigin origin;
    Vec3 velocity = Vec3::Zero();
    std::string role;  ///< that a drag gives it

    [[nodiscard]] Vec3 tip() const { return origin.place + seconds * velocity; }
};

/// An object with no physics has an arrow of no length. Nothing for an obstacle, a ghost, or what cannot be thrown.
[[nodiscard]] std::optional<ThrowArrow> throw_arrow(const Scene& scene, ObjectId id);

/// Drags the tip: in the object's plane if it keeps to one, and else in an upright plane that faces the eye.
[[nodiscard]] std::unique_ptr<Gesture> drag_throw(const ThrowArrow& arrow, const Pointer& start);

}  // namespace toile
