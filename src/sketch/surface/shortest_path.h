#pragma once

#include <limits>

#include "toile/sketch/facets.h"

namespace toile::sketch {

struct PathLimits {
    float length = std::numeric_limits<float>::infinity();
    std::size_t steps = 0;
    /// In the canvas's frame, with a last number of 0 for a direction. The path keeps to the side that it sees.
    std::optional<Vec4> eye;
};

struct SurfacePath {
    std::vector<Spot> crossings;  ///< each in the facet by which the path comes to it
    Vec3 last_normal;             ///< of the side of the surface that is the first facet's front
};

/// The exact shortest path over the facets; nothing if there is none within the limits. It spreads windows of straight
/// lines over unfolded facets (Chen and Han 1990), the most promising first.
[[nodiscard]] std::optional<SurfacePath> shortest_path(const Facets& facets, const Spot& from, const Spot& to,
                                                       const PathLimits& limits);

}  // namespace toile::sketch
