#pragma once

#include "toile/scene/scene.h"
#include "toile/tools/pick.h"

namespace toile {

/// The shape of the picture that a camera's frame shows: that of a render's usual size.
inline constexpr float film_aspect = 16.0F / 9;

/// Whether moving, turning or scaling the object changes anything: not so for a clip, a garment or a sound.
[[nodiscard]] bool has_place(const Object& object);

/// What stands for the frame's cameras and lights while one edits.
[[nodiscard]] std::vector<Polyline> stage_lines(const Frame& frame);

/// The surface, the stroke, or the line of a camera or a light that is under the pointer.
[[nodiscard]] std::optional<SurfaceHit> pick_object(const Frame& frame, const Pointer& pointer);

/// Where a camera's frame lies in a view of that size, with a margin.
[[nodiscard]] Eigen::AlignedBox2f film_frame(PixelSize size);
/// The view that shows in that frame what `camera` films; and the inverse.
[[nodiscard]] Camera view_through(Camera camera, PixelSize size);
[[nodiscard]] Camera camera_for(const View& view);

/// The place on the floor, at the middle of the view or beside it, where something of that width meets nothing else.
[[nodiscard]] Vec3 free_floor(const Frame& frame, const View& view, float width);

}  // namespace toile
