#pragma once

#include "toile/tools/pointer.h"

namespace toile {

/// A `roll` turns the picture about its middle, as an artist turns the paper. A `walk` goes forward on the level, and
/// turns the head.
enum class Navigation { orbit, pan, zoom, roll, walk };

/// The camera after a drag of `pixels`. An orbit (a turntable, which stops at straight up and down) and a zoom leave
/// `pivot` where it is in the picture; a pan carries it along with the pointer. Dragging up or right zooms in.
/// All keep the picture as it is turned and flipped.
[[nodiscard]] Camera navigated(const View& view, Navigation how, const Vec3& pivot, const Vec2& pixels);

/// How far the picture is turned clockwise from upright.
[[nodiscard]] float roll_of(const Camera& camera);
[[nodiscard]] Camera with_roll(Camera camera, float angle);

/// The camera moved towards `pivot`, so that things there look `factor` times as large, as far as is of any use.
[[nodiscard]] Camera zoomed(Camera camera, const Vec3& pivot, float factor);

/// The point of a surface under the pointer; over nothing, the one as far away as the camera's target.
[[nodiscard]] Vec3 pivot_under(const Frame& frame, const Pointer& pointer);

}  // namespace toile
