#pragma once

#include "toile/core/camera.h"
#include "toile/sketch/facets.h"

namespace toile::sketch {

/// A canvas as the pen finds it.
struct Support {
    Affine world_from_canvas = Affine::Identity();
    std::shared_ptr<const Facets> facets;  ///< as they stand now; null for a plane
};

/// Where the line of sight through a pixel meets a canvas. Nothing where it misses the facets, or meets the plane
/// behind the eye or so nearly edge-on that a pixel would make a spike.
[[nodiscard]] std::optional<Spot> spot_under(const Support& support, const View& view, const Vec2& pixel);

/// Adds `next` to a line. On facets it first adds the points at which the shortest path from the last one crosses
/// edges. Where no short path joins them, as after a jump over a silhouette, `next` begins a new run.
void extend_line(std::vector<Point>& line, const Point& next, const Facets* facets);

/// The same for a pen, through whose `view` both points are seen. The line never goes round the back: at a silhouette
/// or a gap it runs up to the rim, and begins again beyond it.
void extend_line(std::vector<Point>& line, const Point& next, const Support& support, const View& view);

/// The last spot of the canvas on the way from a pixel that meets it to one that misses it.
[[nodiscard]] std::optional<Spot> spot_at_rim(const Support& support, const View& view, Vec2 meets, Vec2 misses);

/// The stroke on another canvas, where it looks the same from `view`, in place and in width. What misses that canvas
/// is left out, so the result may have no points. A region goes only to a plane, and throws Error otherwise.
[[nodiscard]] Stroke transferred(const StrokeView& stroke, const Support& from, const Support& to, const View& view);

}  // namespace toile::sketch
