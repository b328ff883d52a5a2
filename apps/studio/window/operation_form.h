#pragma once

#include <QWidget>

#include "editor/editor.h"

namespace toile::studio {

/// Shows a form of an operation's parameters, made from its table of fields and filled in from `call` and the
/// selection, and then runs the operation in the background. What a query finds is shown in a window of its own.
/// With names in `asked`, the form shows those parameters alone.
void ask_and_run(QWidget& parent, Editor& editor, const Call& call, const QStringList& asked = {});

/// The form alone, under the words `about` or else the operation's help. Nothing if the user cancels.
[[nodiscard]] std::optional<Call> ask_for_call(QWidget& parent, const Editor& editor, const Call& call,
                                               const QStringList& asked, const QString& about = {});

}  // namespace toile::studio
