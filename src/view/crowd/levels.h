#pragma once

#include <array>
#include <vector>

#include "toile/skin/figure.h"

namespace toile::gl {

/// How far each level of detail may lie from the true surface, in metres.
inline constexpr std::array level_errors{0.0008F, 0.004F, 0.01F, 0.022F};

/// A surface with fewer triangles, on some of its own vertices. Only the finest level shows the texture: the others
/// would smear the inside of the mouth over the face, so all their UVs lie on one plain spot.
struct SimplifiedSurface {
    SimplifiedSurface(const Surface& surface, int level);

    std::vector<Index> kept;     ///< the surface's vertices that it uses
    Topology closed;             ///< on `kept`, with no seams
    std::vector<Index> drawn;    ///< each drawn vertex's place in `kept`, where seams are split
    std::vector<Vec2> uvs;       ///< of the drawn vertices
    std::vector<Index> corners;  ///< three drawn vertices for each triangle
};

}  // namespace toile::gl
