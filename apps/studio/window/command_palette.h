#pragma once

#include "window/workspace.h"

namespace toile::studio {

/// Lets the user find any enabled action, or any operation of the registry, by typing a few words, and runs it.
void show_command_palette(QWidget& window, const Studio& studio);

}  // namespace toile::studio
