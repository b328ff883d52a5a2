#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// The scene's objects as a tree. Adds Rename, Hide and Delete to the Edit menu.
[[nodiscard]] QWidget* make_outliner(const Studio& studio);

}  // namespace toile::studio
