#pragma once

#include "sew/cutting.h"

// A collar that is folded while it is loose is as likely to turn its stand up as its fall down. So it is sewn on
// standing, and then turned down.
namespace toile::sewing {

/// The creases as they are while the seams are sewn: only those of pleats are pressed.
[[nodiscard]] std::vector<Crease> sewing_creases(const CutPieces& cut);

/// Turns each part that creases cut off from the rest most of the way over them. The creases do the rest.
void turn_flaps(Drape& drape);

}  // namespace toile::sewing
