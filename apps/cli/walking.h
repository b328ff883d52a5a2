#pragma once

#include "arguments.h"
#include "toile/core/value.h"

namespace toile::cli {

/// The parameters of the operation `walk`, from --walk, --path and their kin; null if neither of those two is given.
[[nodiscard]] Value walk_parameters(const Arguments& arguments);

}  // namespace toile::cli
