#pragma once

#include "window/workspace.h"

class QSplitter;

namespace toile::studio {

/// Adds the View menu's actions, and gives the viewport with a bar above it and with what floats over it: handles for
/// the camera, and messages. `tool_options` goes at the left of the bar, and the viewport in `views`, under it.
[[nodiscard]] QWidget* make_view_pane(const Studio& studio, QWidget* tool_options, QSplitter* views);

/// One more handle under those, which the viewport owns.
QWidget* add_view_handle(const Studio& studio, Navigation how, const char* icon_name, const QString& tip);

}  // namespace toile::studio
