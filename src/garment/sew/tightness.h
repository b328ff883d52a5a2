#pragma once

#include <optional>
#include <string>

#include "toile/body/body.h"
#include "toile/garment/drape.h"

namespace toile::sewing {

/// A line for the user, if the garment is stretched round one of the body's girths by more than its fabric can be:
/// where that is worst, and by how much.
[[nodiscard]] std::optional<std::string> too_small(const Drape& drape, const SolvedBody& body);

}  // namespace toile::sewing
