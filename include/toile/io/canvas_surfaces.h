#pragma once

#include <optional>
#include <set>
#include <vector>

#include "toile/core/progress.h"
#include "toile/scene/frame.h"

namespace toile {

struct CanvasSurfaceOptions {
    bool sheet = true;
    /// Whether each colour has a surface of its own, for formats that colour no vertices.
    bool by_colour = false;
    /// Whether strokes that something would hide from behind get a copy on that side, for formats that cull backs.
    bool backs = false;
    /// A stroke lies above those of other looks that it covers, and at most so many metres from the canvas. Unless it
    /// is given, that is 0.3 mm, or on a plane a 2,000th of the drawing's size if that is more.
    std::optional<float> lift;
    /// The strokes of these layers share a surface with those of no other.
    std::set<std::size_t> layers_apart;
};

struct CanvasSurface {
    Surface surface;                   ///< unlit, in the canvas's frame
    std::optional<std::size_t> layer;  ///< where it is of one of `layers_apart`
};

/// A canvas as a few meshes for other programs, in the order in which to draw them: the sheet, the opaque strokes, and
/// the others by their textures. Nothing depends on a view: a layer of views gives the drawing nearest to the front.
[[nodiscard]] std::vector<CanvasSurface> canvas_surfaces(const PlacedCanvas& placed,
                                                         const CanvasSurfaceOptions& options,
                                                         const Progress& progress = {});

}  // namespace toile
