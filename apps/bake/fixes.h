#pragma once

#include "toile/body/template.h"

namespace toile::bake {

/// The pose fixes of the shoulders, elbows, hips and knees, solved on that sex's mean shape.
[[nodiscard]] std::vector<StockFixes> make_fixes(const Template& model, Sex sex);

}  // namespace toile::bake
