#pragma once

#include "window/workspace.h"

class QLabel;
class QVBoxLayout;

// Posing and placing bodies and characters, which every workspace offers.

namespace toile::studio {

/// The tools `tool_pose`, which turns joints, and `tool_move`, which moves whole objects; adds their actions too.
[[nodiscard]] std::vector<Workspace::ToolEntry> make_posing_tools(const Studio& studio);

/// A list of the subject's joints, and the selected one's angles.
[[nodiscard]] QWidget* make_joint_angles(Editor& editor);

/// Adds a field with a stripe in an axis's colour, its label, and anything that stands `aside`.
void add_axis_row(QVBoxLayout& to, int axis, const QString& label, QLabel* aside, QWidget* field);

/// The selected joint's angles, the morph targets, and where the subject stands.
[[nodiscard]] QWidget* make_pose_page(Editor& editor);

}  // namespace toile::studio
