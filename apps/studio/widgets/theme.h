#pragma once

#include <QColor>
#include <QIcon>

namespace toile::studio {

struct Theme {
    QColor window;  ///< bars, and the gaps between panels
    QColor panel;
    QColor field;
    QColor raised;  ///< buttons, and whatever is hovered
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor tint;  ///< behind what is selected or set
    QColor on_accent;
    QColor warning;
    QColor error;
};

[[nodiscard]] const Theme& theme();

/// Restyles the whole application.
void apply_theme(bool light);

/// One of assets/icons, drawn at any size in the colours of whichever theme is in force.
[[nodiscard]] QIcon icon(const QString& name);
/// The same in the muted colour, whatever its state.
[[nodiscard]] QIcon quiet_icon(const QString& name);

/// Sets a property that the style sheet reads.
void set_look(QWidget& widget, const char* property, const QVariant& value);

}  // namespace toile::studio
