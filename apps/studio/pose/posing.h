#pragma once

#include "window/workspace.h"

// Posing and placing bodies and characters, which every workspace offers.

namespace toile::studio {

/// The tools `tool_pose`, which turns joints, and `tool_move`, which moves whole objects; adds their actions too.
[[nodiscard]] std::vector<Workspace::ToolEntry> make_posing_tools(const Studio& studio);

/// The selected joint's angles, the morph targets, and where the subject stands.
[[nodiscard]] QWidget* make_pose_page(Editor& editor);

}  // namespace toile::studio
