#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// The actions that belong to no panel: undo and redo, and what can be added to a scene.
void add_editing_actions(const Studio& studio);

/// The command palette, the preferences and Help, which end their menus.
void add_window_actions(QWidget& window, const Studio& studio);

}  // namespace toile::studio
