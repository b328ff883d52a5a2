#pragma once

#include "solver/ordering.h"
#include "toile/cloth/solver.h"

namespace toile::draping {

/// A cloth with its vertices renumbered so that neighbours are near in memory, and what never changes about them.
struct Layout {
    /// Vertices are worked on in bands of this many, each by one thread, which writes nothing of another band's.
    static constexpr Index band = 1024;

    /// Throws Error where `given` is not as Cloth says, or a pin holds no vertex of it.
    Layout(const Cloth& given, std::span<const Pins> pins);

    [[nodiscard]] Index size() const { return static_cast<Index>(masses.size()); }
    [[nodiscard]] Index band_count() const { return (size() + band - 1) / band; }

    Cloth cloth;
    std::vector<Index> inner;  ///< the number here of each vertex that was given
    /// For each triangle and each of its corners, the triangle beyond the side that faces it, if there is just one
    /// and that side is no crease.
    std::vector<std::array<Index, 3>> beyond;
    Lists neighbours;
    Lists stencil;  ///< the vertices that bending ties each one to
    std::vector<Index> pieces;
    std::vector<float> masses;
    std::vector<float> areas;
    std::vector<float> mobilities;  ///< one over the mass, and 0 where it is pinned
    std::vector<float> rooms;       ///< the least height of the triangles about each vertex
    std::vector<bool> stitched;
    std::vector<Index> fabric_of;
    std::vector<Index> layers;
};

[[nodiscard]] float flat_area(const ClothTriangle& triangle);

/// A triangle's corners, then the far corner of the triangle beyond each one's side; its first corner where none is.
[[nodiscard]] std::array<Index, 6> corners_and_flaps(const Layout& layout, Index triangle);

}  // namespace toile::draping
