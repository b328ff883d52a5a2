#pragma once

#include "sew/cutting.h"
#include "toile/cloth/basting.h"
#include "toile/garment/sew.h"

namespace toile::sewing {

/// Holds the garment's held vertices at the heights that they have.
[[nodiscard]] std::vector<LevelHold> holds_of(const Drape& drape);

/// Whether a run should show itself after the step that ends at this time: twenty times a second of the cloth's.
[[nodiscard]] bool is_time_to_show(double time);

/// Draws the seams shut in that world, with no weight, and merges them. A seam that had to be forced is noted.
[[nodiscard]] Dressed shut_seams(const CutPieces& cut, Cloth cloth, ClothWorld world, std::vector<Rod> rods,
                                 const Dressing& dressing, const Progress& progress);

}  // namespace toile::sewing
