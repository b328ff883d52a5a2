#pragma once

#include "toile/ops/operation.h"

namespace toile {

/// Whether a clip, or tracks of them, move the figure.
[[nodiscard]] bool plays_clip(const Scene& scene, ObjectId figure);

/// Runs an operation that has the parameter `keyed`; see `Operation::keys`. It meets each object with the values that
/// its keys give at that time. A property's first key comes with one for its old value, at the object's key before.
void run_keyed(const Operation& operation, const Value& parameters, Work& work);

/// Sets a figure's turns and shifts so that, before its goals, it stands in `wanted` at that time. Under `run_keyed`,
/// the joints that this moves get keys.
void set_posing(Scene& scene, ObjectId figure, std::optional<double> time, const Pose& wanted);

/// Keys a joint as it stands at that time. Over a clip, that is a key on the user's turn or shift; otherwise it is one
/// on the joint itself, which then takes in the turn or shift.
void key_joint(Scene& scene, ObjectId figure, const std::string& joint, bool translation, double time);

}  // namespace toile
