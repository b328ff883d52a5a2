#include "panels/ruler.h"

#include <QMouseEvent>
#include <QPainter>

#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr double margin = 12;

/// The least of 1, 2, 5, 10, 20 and so on that is at least `frames`.
int round_step(double frames) {
    for (int power = 1;; power *= 10) {
        for (const int step : {power, 2 * power, 5 * power}) {
            if (step >= frames) {
                return step;
            }
        }
    }
}

}  // namespace

Ruler::Ruler() : QSlider(Qt::Horizontal) {
    setAccessibleName(tr("Time"));
    setFocusPolicy(Qt::TabFocus);
    setMaximum(0);
}

void Ruler::show_bake(int frames, bool stale, bool failed) {
    if (std::tie(baked_, stale_, failed_) == std::tie(frames, stale, failed)) {
        return;
    }
    baked_ = frames;
    stale_ = stale;
    failed_ = failed;
    const QString about = stale ? tr("The cloth's %n baked frames are out of date", nullptr, frames)
                                : tr("Cloth is baked for %n frames", nullptr, frames);
    setToolTip(frames == 0 ? QString() : about);
    update();
}

void Ruler::show_keys(std::vector<int> frames, const QString& advice) {
    if (frames != keys_ || advice != advice_) {
        keys_ = std::move(frames);
        advice_ = advice;
        update();
    }
}

double Ruler::x_of(int frame) const {
    return margin + (width() - 2 * margin) * frame / std::max(maximum(), 1);
}

void Ruler::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? theme().accent : theme().field);
    painter.setBrush(theme().field);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    painter.setPen(theme().muted);
    if (maximum() == 0) {
        painter.drawText(rect(), Qt::AlignCenter, advice_);
        return;
    }

    painter.fillRect(QRectF(QPointF(x_of(0), height() - 4), QPointF(x_of(value()), height() - 1)), theme().tint);
    const double frames_per_pixel = 1 / (x_of(1) - x_of(0));
    const int numbered = round_step(56 * frames_per_pixel);
    const int ticked = numbered % 5 == 0 ? numbered / 5 : 1;
    for (int frame = 0; frame <= maximum(); frame += ticked) {
        const double x = std::round(x_of(frame));
        const bool major = frame % numbered == 0;
        painter.fillRect(QRectF(x, height() - (major ? 11 : 7), 1, major ? 10 : 6),
                         major ? theme().muted : theme().border);
        if (major) {
            painter.drawText(QRectF(x - 30, 2, 61, height() - 13), Qt::AlignCenter, QString::number(frame));
        }
    }

    if (baked_ > 0) {
        const QPointF end(x_of(std::min(baked_ - 1, maximum())), height() - 2.5);
        painter.setPen(QPen(stale_ ? theme().warning : QColor(0x4c, 0xb8, 0x6a), 3,
                            stale_ ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(QPointF(x_of(0), end.y()), end);
        if (failed_) {
            painter.fillRect(QRectF(end.x(), height() - 12, 5, 11), theme().error);
        }
    }

    painter.setPen(theme().field);
    painter.setBrush(theme().warning);
    for (const int key : keys_) {
        const QPointF at(x_of(std::min(key, maximum())), height() - 7);
        painter.drawPolygon(
            QPolygonF({at - QPointF(5, 0), at - QPointF(0, 5), at + QPointF(5, 0), at + QPointF(0, 5)}));
    }

    const double x = x_of(value());
    painter.fillRect(QRectF(x - 1, 1, 2, height() - 2), theme().accent);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().accent);
    painter.drawPolygon(QPolygonF({QPointF(x - 6, 1), QPointF(x + 6, 1), QPointF(x, 8)}));
}

void Ruler::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && maximum() > 0) {
        setSliderDown(true);
        mouseMoveEvent(event);
    }
}

void Ruler::mouseMoveEvent(QMouseEvent* event) {
    if (isSliderDown()) {
        setValue(qRound((event->position().x() - margin) / (x_of(1) - x_of(0))));
    }
}

void Ruler::mouseReleaseEvent(QMouseEvent* /*event*/) {
    setSliderDown(false);
}

}  // namespace toile::studio
