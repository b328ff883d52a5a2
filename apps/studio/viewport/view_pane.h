#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// Adds the View menu's actions, and gives the viewport with a bar above it and with what floats over it: handles for
/// the camera, and messages. `tool_options` goes at the left of the bar.
[[nodiscard]] QWidget* make_view_pane(const Studio& studio, QWidget* tool_options);

}  // namespace toile::studio
