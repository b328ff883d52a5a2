#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// Throws Error if the parent lacks the joint, site or point, or if the child cannot have a parent of its own.
void check_parent(const Scene& scene, const Object& child, const Parent& parent);

/// Gives an object a new parent, and the transform with which it stays where it stands at `time`. The keys of its place
/// are carried over too, as at 0 if no time is given. Throws Error, with the cause, where they cannot be.
void reparent_in_place(Scene& scene, ObjectId id, const Parent& parent, std::optional<double> time = {});

/// Removes an object, and leaves its children where they stand.
void remove_in_place(Scene& scene, ObjectId id);

}  // namespace toile
