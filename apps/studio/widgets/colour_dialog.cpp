#include "widgets/colour_dialog.h"

#include <QColorDialog>
#include <QPainter>

namespace toile::studio {

void ask_for_colour(Editor& editor, QWidget& parent, const Vec3& now, const QString& step,
                    const std::function<Call(const Value&)>& call) {
    QColorDialog dialog(QColor::fromRgbF(now.x(), now.y(), now.z()), &parent);
    dialog.setWindowTitle(QObject::tr("Colour"));
    QObject::connect(&dialog, &QColorDialog::currentColorChanged, &parent, [&](const QColor& colour) {
        editor.preview(call(Value::List{colour.redF(), colour.greenF(), colour.blueF()}));
    });
    dialog.exec() == QDialog::Accepted ? editor.commit(step) : editor.cancel();
}

QIcon swatch_of(const Vec3& srgb) {
    QPixmap swatch(16, 16);
    swatch.fill(Qt::gray);  // a rim, for a colour as dark or as light as the panel
    QPainter(&swatch).fillRect(1, 1, 14, 14, QColor::fromRgbF(srgb.x(), srgb.y(), srgb.z()));
    return swatch;
}

}  // namespace toile::studio
