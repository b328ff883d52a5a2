#pragma once

#include "toile/io/asset.h"
#include "toile/io/canvas_surfaces.h"
#include "toile/scene/canvas_part.h"

namespace toile {

/// Strokes of a canvas that move and show together, as a figure in the canvas's frame.
struct CanvasPiece {
    AssetFigure item;
    std::vector<std::size_t> sets;     ///< that move it, in their order; its strokes lie as they were drawn
    std::optional<std::size_t> layer;  ///< whose keys hide it

    /// Nothing while it is hidden.
    [[nodiscard]] std::optional<Affine> canvas_from_piece(const CanvasPart& keyed) const;
};

/// The first piece has all that no keys move or hide. Each drawing of a layer of frames has surfaces of its own there,
/// and a morph target that shrinks them to a point whenever it is not on: at `time`, and through a clip of that name.
[[nodiscard]] std::vector<CanvasPiece> flip_book(const Scene& scene, const PlacedCanvas& canvas,
                                                 std::optional<double> time, const std::string& clip_name,
                                                 CanvasSurfaceOptions options, const Progress& progress);

}  // namespace toile
