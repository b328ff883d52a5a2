#pragma once

#include "sew/cutting.h"
#include "sew/dummy.h"

namespace toile::sewing {

/// Pieces about a dummy that stands so as to be dressed in them.
struct Arrangement {
    std::vector<Vec3> positions;
    Stance stance;
    std::vector<LevelHold> holds;  ///< of the held vertices
};

/// Wraps each piece about its zone, or lays it where it was put by hand.
[[nodiscard]] Arrangement arrange(const CutPieces& cut, const Dummy& dummy);

}  // namespace toile::sewing
