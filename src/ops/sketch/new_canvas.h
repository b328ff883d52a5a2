#pragma once

#include "sketch/canvases.h"

namespace toile {

/// Of a canvas that is made from a mesh.
inline constexpr std::size_t max_canvas_triangles = 200'000;

/// Does what the operation "add_canvas" does, with its parameters, and returns the canvas.
ObjectId add_canvas(Work& work, const Value& parameters);

}  // namespace toile
