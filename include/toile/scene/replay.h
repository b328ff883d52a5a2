#pragma once

#include "toile/scene/scene.h"
#include "toile/sketch/stroke.h"

namespace toile {

/// The part of a line that was drawn by `time`, in the line's own seconds; none if it was not begun.
[[nodiscard]] std::vector<sketch::Stroke> drawn_until(const sketch::StrokeView& stroke, float time);

/// How many seconds the pen took over all the scene's strokes.
[[nodiscard]] double replay_length(const Scene& scene);

/// Leaves on the frame's canvases what had been drawn after so many of those seconds. The line that was under the pen
/// ends where the pen was, and a region appears all at once. Chunks that were finished keep their addresses.
void show_drawn_by(double seconds, Frame& frame);

}  // namespace toile
