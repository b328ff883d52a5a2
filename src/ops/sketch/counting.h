#pragma once

#include "toile/scene/canvas_part.h"

namespace toile {

struct StripCount {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
};

/// Of all the strokes of a canvas, in every layer and frame. It builds their strips to find out.
[[nodiscard]] StripCount count_strips(const CanvasPart& canvas, const Progress& progress);

}  // namespace toile
