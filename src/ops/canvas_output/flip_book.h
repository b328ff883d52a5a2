#pragma once

#include "toile/io/asset.h"
#include "toile/io/canvas_surfaces.h"
#include "toile/scene/scene.h"

namespace toile {

/// A canvas as a figure, in its own frame. Each drawing of a layer of frames has surfaces of its own, and a morph
/// target that shrinks them to a point whenever it is not on: at `time`, and through a clip of that name.
[[nodiscard]] AssetFigure flip_book(const Scene& scene, const PlacedCanvas& canvas, std::optional<double> time,
                                    const std::string& clip_name, CanvasSurfaceOptions options,
                                    const Progress& progress);

}  // namespace toile
