#pragma once

#include <optional>

#include "sew/cutting.h"

namespace toile::sewing {

/// Where each vertex of newly cut pieces lies on an earlier drape of pieces of the same names. Edges go to the edges of
/// their names, and the rest follows them. Nothing where a piece is new, or was placed anew.
[[nodiscard]] std::optional<std::vector<Vec3>> transferred(const CutPieces& cut, const Drape& before);

}  // namespace toile::sewing
