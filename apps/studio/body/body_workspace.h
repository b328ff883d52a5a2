#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// Measurements, shape, looks and pose.
[[nodiscard]] Workspace make_body_workspace(const Studio& studio);

}  // namespace toile::studio
