#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// What K keys: the selected object or joint; the figure, where its clip is selected or nothing is.
[[nodiscard]] Selection keyed_selection(const Editor& editor);

/// The frames on which that has keys, parent keys too, in order.
[[nodiscard]] std::vector<int> keyed_frames(const Editor& editor);

/// Adds the actions that set, delete and step through keys to the Play menu, and returns their buttons.
[[nodiscard]] QWidget* make_key_buttons(const Studio& studio);

}  // namespace toile::studio
