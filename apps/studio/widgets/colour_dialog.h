#pragma once

#include <QIcon>

#include "editor/editor.h"

namespace toile::studio {

/// Asks for an sRGB colour, shows each one as it is pointed at, and makes the last one step. `call` takes it as a
/// Value.
void ask_for_colour(Editor& editor, QWidget& parent, const Vec3& now, const QString& step,
                    const std::function<Call(const Value&)>& call);

[[nodiscard]] QIcon swatch_of(const Vec3& srgb);

}  // namespace toile::studio
