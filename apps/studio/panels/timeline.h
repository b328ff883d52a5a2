#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// Plays, scrubs and chooses clips. Adds the Play menu's actions; "add_walk" and "import_motion" must exist already.
[[nodiscard]] QWidget* make_timeline(const Studio& studio);

}  // namespace toile::studio
