#pragma once

#include "files/autosave.h"
#include "window/workspace.h"

namespace toile::studio {

/// What the window shows before there is a document: new bodies and the samples as pictures, recent files, and work
/// to recover. `leave` goes back to the document, if there is one.
[[nodiscard]] QWidget* make_start_screen(const Studio& studio, DocumentFile& document, Autosave& autosave,
                                         std::function<void()> leave);

}  // namespace toile::studio
