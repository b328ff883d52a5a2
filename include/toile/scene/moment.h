#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// Where single objects are at one time, for less than it costs to evaluate the scene. It remembers nothing, so any
/// order of questions gives the same answers.
struct Moment {
    const Scene& scene;
    std::optional<double> time;
    Stage last = Stage::deformed;  ///< later stages are left out of every pose
    /// Figures whose poses stop before their goals. A goal that hangs on its own figure asks with that in here.
    std::vector<ObjectId> unreached;

    [[nodiscard]] Affine world_from_object(ObjectId id) const;
    /// The frame in which the object's own transform counts: its parent's, with any offset of a parent key.
    [[nodiscard]] Affine world_from_holder(ObjectId id) const;
    /// A joint, site or point that the parent lacks gives way to the parent itself.
    [[nodiscard]] Affine world_from_parent(const Parent& parent) const;

    /// Of a body, a character, or a clip that moves its own skeleton. Throws Error for any other object.
    [[nodiscard]] Pose pose(const Object& figure) const;
    /// The same in the world.
    [[nodiscard]] PosedSkeleton skeleton(const Object& figure) const;
};

/// The skeleton of such an object; null for any other, and for a body that was never solved.
[[nodiscard]] std::shared_ptr<const Skeleton> skeleton_of(const Object& object);

}  // namespace toile
