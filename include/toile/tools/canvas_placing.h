#pragma once

#include <memory>

#include "toile/scene/scene.h"
#include "toile/sketch/shapes.h"
#include "toile/tools/gesture.h"
#include "toile/tools/gizmo.h"

namespace toile {

/// A plane's sheet as a camera finds it, which turns a billboard.
[[nodiscard]] sketch::PlacedSheet sheet_of(const PlacedCanvas& placed, const Camera& camera);

/// About the camera's target, and filling most of the picture. An upright one stands plumb.
[[nodiscard]] sketch::PlacedSheet sheet_facing(const View& view, bool upright);
/// Under the camera's target, along the world's axes.
[[nodiscard]] sketch::PlacedSheet sheet_on_floor(const View& view);
/// A little nearer to the eye.
[[nodiscard]] sketch::PlacedSheet sheet_parallel_to(const sketch::PlacedSheet& sheet, const Camera& camera);

/// The ends of one edge in the world; `side` is a unit vector along the sheet's X or Y.
[[nodiscard]] std::array<Vec3, 2> edge_of(const sketch::PlacedSheet& sheet, const Vec2& side);

/// The borders and sharp creases of facets, in their frame; no more than can be drawn at each move of the pointer.
[[nodiscard]] std::vector<std::array<Vec3, 2>> feature_edges(const sketch::Facets& facets);

/// A grid on facets, in their frame: their feature edges, and where evenly spaced planes along the axes cut them.
[[nodiscard]] std::vector<std::array<Vec3, 2>> facet_grid(const sketch::Facets& facets);

struct HingedSheet {
    sketch::PlacedSheet sheet;
    Vec2 side;  ///< its edge that is the hinge
};

/// Stands square on a line of a sheet, on the side of the eye, and faces the eye. Throws Error if the line is a point.
[[nodiscard]] HingedSheet sheet_hinged_on(const sketch::PlacedSheet& sheet, const std::array<Vec3, 2>& hinge,
                                          const Camera& camera);

/// The operation's `position`, `normal`, `up` and `size`, for add_canvas or add_assembly.
[[nodiscard]] Call sheet_call(const char* operation, const sketch::PlacedSheet& sheet);

/// Along the own axes of a canvas or a group. It stands in the middle of facets, and on a plane at `pivot`, which runs
/// from -1 to 1 over the sheet.
[[nodiscard]] Gizmo canvas_gizmo(const Scene& scene, ObjectId object, std::optional<double> time,
                                 const Vec2& pivot = Vec2::Zero());

/// Moves, turns or scales an object by a handle of its gizmo. With no `handle`, slides it within its own XY plane so
/// that `grip` stays under the pointer. A move snaps to `step` metres.
[[nodiscard]] std::unique_ptr<Gesture> canvas_gesture(const Scene& scene, ObjectId object, std::optional<double> time,
                                                      const Gizmo& gizmo, std::optional<Handle> handle,
                                                      const Vec3& grip, float step, const Pointer& start);

/// Looks squarely at a canvas and all that is drawn on it: from the side that the eye is on, unless that is unseen.
[[nodiscard]] Camera camera_facing(const PlacedCanvas& placed, const View& view);

/// Looks at a canvas's origin from a direction in its frame, and from as far away as before.
[[nodiscard]] Camera camera_at_side(const Affine& world_from_canvas, const Vec3& side, Camera camera);

}  // namespace toile
