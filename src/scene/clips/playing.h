#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// Mixes what the object's tracks do to its joints into `pose`, but for the driven joints. Returns whether they do
/// anything to them.
bool play_tracks(const Scene& scene, ObjectId object, double time, Pose& pose);

/// What the object's tracks give its other properties, with `on_top` over that.
[[nodiscard]] PropertyValues values_over_tracks(const Scene& scene, const Object& object, double time,
                                                PropertyValues on_top);

/// Keeps the object's actions and masks on a joint whose name changes.
void rename_joint_in_tracks(Scene& scene, ObjectId object, const std::string& from, const std::string& to);

}  // namespace toile
