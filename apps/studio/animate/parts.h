#pragma once

#include "window/workspace.h"

class QVBoxLayout;

// The Animate workspace is put together from these parts.

namespace toile::studio {

/// The tabs of its panel, in their order.
enum class AnimateTab { object, pose, reach, walk, physics };

/// What the parts add to.
struct AnimateParts {
    Workspace& workspace;  ///< for tools, layers and actions
    std::vector<QVBoxLayout*> tabs;
    /// The tabs under the timeline, with their names.
    std::vector<std::pair<QString, QWidget*>> editors;

    /// A column that scrolls. Each part adds a Section or two.
    [[nodiscard]] QVBoxLayout& tab(AnimateTab which) const { return *tabs.at(static_cast<std::size_t>(which)); }
};

/// Brings a tab of the panel to the front, as when something that it edits has been added.
void show_animate_tab(const Studio& studio, AnimateTab which);

[[nodiscard]] Workspace make_animate_workspace(const Studio& studio);

}  // namespace toile::studio
