#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// Skeletons, weights, pose fixes and the skinning method, of bodies and characters.
[[nodiscard]] Workspace make_skin_workspace(const Studio& studio);

}  // namespace toile::studio
