#pragma once

#include <array>
#include <vector>

#include "toile/skin/figure.h"

namespace toile::gl {

/// How far each level of detail may lie from the true surface, in metres.
inline constexpr std::array level_errors{0.0008F, 0.0025F, 0.008F, 0.022F};
inline constexpr int level_count = level_errors.size();

/// A surface with ever fewer triangles. Each level uses some of the vertices of the one before, so all share one shape.
struct Levels {
    explicit Levels(const Surface& surface);

    std::vector<Index> kept;   ///< the surface's vertices that the finest level uses
    Topology finest;           ///< on `kept`, with its seams closed
    std::vector<Index> drawn;  ///< each drawn vertex's place in `kept`, where seams are split
    std::vector<Vec2> uvs;     ///< of the drawn vertices
    std::array<std::vector<Index>, level_count> corners;  ///< three drawn vertices for each triangle
};

}  // namespace toile::gl
