#pragma once

#include "toile/sketch/facets.h"

namespace toile::sketch {

struct StripVertex {
    Vec3 position;  ///< in the canvas's frame, exactly on the canvas
    Vec3 outward;   ///< to it from the nearest point of the centre line; zero within a region
    /// u is the length along the run, in widths of the stroke's widest point. v runs from -1 at the right edge to 1 at
    /// the left, and is ±1 all round a cap or a join. A region has its x and y in metres.
    Vec2 uv;
    float opacity = 1;  ///< the point's own, without the style's
};

/// The triangles of one stroke.
struct Strip {
    Index first_vertex = 0;
    Index vertex_count = 0;
    Index first_triangle = 0;
    Index triangle_count = 0;
    bool overlaps = false;  ///< where false, no two of its triangles cover the same place
};

/// Strokes as triangles, anticlockwise from the canvas's front.
struct Strips {
    std::vector<StripVertex> vertices;
    std::vector<Spot> spots;  ///< on facets, one for each vertex, so that it can follow them; else none
    std::vector<Triangle> triangles;
    std::vector<Strip> strips;  ///< one for each stroke that was added, even if it has no triangles

    /// Keeps the memory.
    void clear() {
        vertices.clear();
        spots.clear();
        triangles.clear();
        strips.clear();
    }
};

/// Adds a line or a region on the plane. A single point makes a round dot. A line curves through points that lie far
/// apart, but has a corner where it turns by over 55°, turns alone between straight stretches, or repeats a point.
/// A line that leaves the plane is two ribbons at right angles.
void add_flat_strip(const StrokeView& stroke, Strips& strips);

/// Adds a line on facets, cut at their edges so that it lies on them across its whole width.
void add_wrapped_strip(const StrokeView& stroke, const Facets& facets, Strips& strips);

inline void add_strip(const StrokeView& stroke, const Facets* facets, Strips& strips) {
    if (facets != nullptr) {
        add_wrapped_strip(stroke, *facets, strips);
    } else {
        add_flat_strip(stroke, strips);
    }
}

}  // namespace toile::sketch
