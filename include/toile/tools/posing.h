#pragma once

#include <memory>

#include "toile/tools/gesture.h"
#include "toile/tools/gizmo.h"
#include "toile/tools/pick.h"

namespace toile {

/// The step of a turn that snaps.
inline constexpr float snap_angle = radians(15);

/// Rings about the joint's own axes, but for those about which its limits let it hardly turn.
[[nodiscard]] Gizmo joint_gizmo(const PosedSkeleton& posed, int joint);

/// Gives a joint this rotation in its parent's frame, in the pose that is seen at `time`.
[[nodiscard]] Call turn_joint_call(ObjectId body, const Joint& joint, const Quat& rotation, std::optional<double> time);

/// Turns a joint of a body within its limits: about one of its own axes as the pointer goes round, or with no `axis`
/// so that the point of the skin that was taken hold of (else the end of the bone) follows the pointer.
[[nodiscard]] std::unique_ptr<Gesture> turn_joint_gesture(const Scene& scene, std::optional<double> time,
                                                          const JointHit& hit, std::optional<int> axis,
                                                          const Pointer& start);

[[nodiscard]] Call set_property_call(ObjectId object, const char* path, Value value);

/// The world's axes at an object's origin, or under a body whose clip has taken it away from there.
[[nodiscard]] Gizmo object_gizmo(const Scene& scene, ObjectId object, std::optional<double> time);

/// Moves an object along an arrow of its gizmo or turns it about a ring; with no `handle`, slides it over the floor
/// so that `grip` stays under the pointer. A move snaps to `step` metres.
[[nodiscard]] std::unique_ptr<Gesture> place_gesture(const Scene& scene, ObjectId object, std::optional<double> time,
                                                     std::optional<Handle> handle, const Vec3& grip, float step,
                                                     const Pointer& start);

}  // namespace toile
