#pragma once

#include "window/workspace.h"

namespace toile::studio {

[[nodiscard]] Workspace make_sketch_workspace(const Studio& studio);

}  // namespace toile::studio
