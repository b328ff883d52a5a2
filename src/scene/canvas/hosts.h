#pragma once

#include "toile/scene/canvas_part.h"

namespace toile {

struct SewnGarment;

/// Throws Error if no canvas can lie on an object of that kind.
void check_host(const Object& host);

/// What can be drawn on of an object: its surfaces as one mesh of triangles, in its bind pose.
struct HostSurface {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::shared_ptr<const SewnGarment> garment;  ///< whose vertices and triangles these are, if it has a pattern
};

/// A vertex of a canvas, as a point of one of its host's triangles.
struct HostTie {
    Triangle corners{};
    Vec3 shares = Vec3::UnitX();
};

/// Gives a canvas a garment's surface, with vertices of its own for each piece, and their places on the pattern.
void cut_into_pieces(const HostSurface& surface, CanvasPart& canvas);

/// One for each vertex of the canvas's mesh; none while the host has the triangles that the canvas was made from.
[[nodiscard]] std::vector<HostTie> ties_to(const HostSurface& surface, const CanvasPart& canvas);

}  // namespace toile
