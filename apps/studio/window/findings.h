#pragma once

#include <QWidget>

#include "editor/editor.h"

namespace toile::studio {

/// Shows what a query has found as a tree, in a window of its own.
void show_findings(QWidget& parent, const QString& title, const Value& data, const Preferences& preferences);

}  // namespace toile::studio
