#pragma once

#include <vector>

#include "toile/garment/geometry.h"

namespace toile::sewing {

/// An edge of an outline or of a hole, with the places where the mesh has its vertices.
struct Rim {
    Index piece = 0;
    Index loop = 0;  ///< 0 for the outline, else one more than the index of the inner line
    const PatternEdge* edge = nullptr;
    EdgePath path;
    std::vector<float> shares;  ///< rising from 0 to 1
    bool sewn = false;

    [[nodiscard]] Index nearest(float share) const;
};

struct RimPoint {
    Index rim = 0;
    float share = 0;
};

struct RimStitch {
    RimPoint from;
    RimPoint to;
    Index seam = 0;
};

struct Rims {
    std::vector<Rim> rims;  ///< piece by piece and loop by loop, in order
    std::vector<RimStitch> stitches;
};

/// Divides the edges of a whole pattern so that the two sides of each seam have their vertices in pairs, and so that
/// there is a vertex wherever a fold line ends. The pattern must outlive the result.
[[nodiscard]] Rims divide_rims(const Pattern& pattern, float spacing);

}  // namespace toile::sewing
