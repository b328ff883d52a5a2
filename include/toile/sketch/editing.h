#pragma once

#include "toile/sketch/drawing.h"
#include "toile/sketch/projection.h"

namespace toile::sketch {

/// The uppermost stroke that shows within `reach` pixels of a pixel; 0 if none does.
[[nodiscard]] StrokeId stroke_at(const StrokeList& strokes, const Support& support, const View& view, const Vec2& pixel,
                                 float reach);

/// The strokes of which more than half lies inside a loop of pixels.
[[nodiscard]] std::vector<StrokeId> strokes_within(const StrokeList& strokes, const Support& support, const View& view,
                                                   std::span<const Vec2> lasso);

/// With all the others of their groups, in the order of the list.
[[nodiscard]] std::vector<StrokeId> with_their_groups(const StrokeList& strokes, std::span<const StrokeId> ids);

/// What an eraser sweeps: a disc of `radius` pixels along a path.
struct Sweep {
    View view;
    std::vector<Vec2> path;
    float radius = 8;
};

/// Removes each stroke that the sweep touches. Both erasers leave what the canvas itself hides, and return how many
/// strokes they changed.
std::size_t erase_whole(StrokeList& strokes, const Support& support, const Sweep& sweep);
/// Removes only what it covers: a line breaks into runs, and a region loses that area.
std::size_t erase_parts(StrokeList& strokes, const Support& support, const Sweep& sweep);

/// Moved by a transform of the canvas's frame, with its widths scaled. On facets it is laid on them again.
[[nodiscard]] Stroke transformed(const StrokeView& stroke, const Affine& change, const Facets* facets);

}  // namespace toile::sketch
