#pragma once

#include <QStatusBar>

#include "window/workspace.h"

namespace toile::studio {

/// Shows the editor's last advice, warning or error, with its remedy, and hides itself when there is none.
[[nodiscard]] QWidget* make_banner(Editor& editor);

/// Shows what the mouse and keys do now, the editor's notes, and the progress of background work with Cancel.
[[nodiscard]] QStatusBar* make_status_bar(const Studio& studio);

}  // namespace toile::studio
