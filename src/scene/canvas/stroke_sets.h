#pragma once

#include "toile/scene/canvas_part.h"

namespace toile {

/// Moves, fades, tints and cuts short the strokes of each set. Chunks that hold none of those keep their addresses.
void show_sets(std::span<const StrokeSet> sets, sketch::Shown& shown);

}  // namespace toile
