#pragma once

#include <memory>

#include "toile/tools/gesture.h"
#include "toile/tools/posed_skin.h"

// Each gesture here completes a `call` that has its other parameters, such as the object and the time, already.

namespace toile {

/// Gives `points` and `pressures`: the pointer's path over the skin. Where the pointer leaves the skin or crosses to
/// a part that lies behind another, the brush is lifted. `start` must be on the skin; `radius` is the brush's.
[[nodiscard]] std::unique_ptr<Gesture> stroke_gesture(Call call, std::shared_ptr<const PosedSkin> skin, float radius,
                                                      const Pointer& start);

/// Gives `points`: `grip`, and where the pointer has taken it across the picture.
[[nodiscard]] std::unique_ptr<Gesture> grab_gesture(Call call, const Vec3& grip, const Pointer& start);

/// Gives `to`: where the pointer has taken `vertex`, at the depth at which its reach comes nearest to the pointer.
[[nodiscard]] std::unique_ptr<Gesture> drag_skin_gesture(Call call, const Vec3& vertex, Reach reach,
                                                         const Pointer& start);

/// Gives `to`: where the pointer has taken a joint from `place`, across the picture or along an axis of the world.
/// It snaps to the middle of the mesh under the pointer.
[[nodiscard]] std::unique_ptr<Gesture> move_joint_gesture(Call call, std::shared_ptr<const PosedSkin> skin,
                                                          const Vec3& place, const Pointer& start);

}  // namespace toile
