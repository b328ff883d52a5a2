#pragma once

#include "toile/body/body.h"
#include "toile/garment/drape.h"

namespace toile {

/// A pair of plain shoes, built about the body's feet in the bind pose. They are `rigid` and have no pattern. Their
/// first fabric is the upper's and their second the sole's, which reaches a little below the floor.
[[nodiscard]] Drape shoes_for(const SolvedBody& body);

}  // namespace toile
