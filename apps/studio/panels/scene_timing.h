#pragma once

#include "editor/editor.h"

namespace toile::studio {

/// Fields for the scene's last frame and its frame rate.
[[nodiscard]] QWidget* make_scene_timing(Editor& editor);

}  // namespace toile::studio
