#include "panels/ruler.h"

#include <QMouseEvent>
#include <QPainter>

#include "animate/time_view.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr double margin = 12;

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

void Ruler::show_selected_keys(std::vector<int> frames) {
    if (frames != selected_keys_) {
        selected_keys_ = std::move(frames);
        update();
    }
}

void Ruler::show_end(int last) {
    if (std::exchange(last_, last) != last) {
        update();
    }
}

void Ruler::show_recording(bool recording) {
    if (std::exchange(recording_, recording) != recording) {
        update();
    }
}

double Ruler::x_of(int frame) const {
    return margin + (width() - 2 * margin) * frame / std::max(maximum(), 1);
}

void Ruler::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(recording_ ? theme().error : hasFocus() ? theme().accent : theme().field);
    painter.setBrush(theme().field);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    painter.setPen(theme().muted);
    if (maximum() == 0) {
        painter.drawText(rect(), Qt::AlignCenter, advice_);
        return;
    }

    if (last_ > 0 && last_ < maximum()) {
        painter.fillRect(QRectF(QPointF(x_of(last_), 2), QPointF(width() - 3, height() - 2)), theme().panel);
    }
    painter.fillRect(QRectF(QPointF(x_of(0), height() - 4), QPointF(x_of(value()), height() - 1)), theme().tint);
    const double frames_per_pixel = 1 / (x_of(1) - x_of(0));
    const int numbered = qRound(round_step(std::max(56 * frames_per_pixel, 1.0)));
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

    paint_selected_keys(painter);
    for (const int key : keys_) {
        paint_diamond(painter, {x_of(std::min(key, maximum())), height() - 7.0}, 5, theme().warning);
    }

    const double x = x_of(value());
    painter.fillRect(QRectF(x - 1, 1, 2, height() - 2), theme().accent);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().accent);
    painter.drawPolygon(QPolygonF({QPointF(x - 6, 1), QPointF(x + 6, 1), QPointF(x, 8)}));
}

/// Keys that crowd one another are lines, one to a pixel.
void Ruler::paint_selected_keys(QPainter& painter) const {
    double drawn = -1;
    for (std::size_t k = 0; k < selected_keys_.size() && selected_keys_[k] <= maximum(); ++k) {
        const double x = x_of(selected_keys_[k]);
        const bool crowded = (k > 0 && x - x_of(selected_keys_[k - 1]) < 4) ||
                             (k + 1 < selected_keys_.size() && x_of(selected_keys_[k + 1]) - x < 4);
        if (!crowded) {
            paint_diamond(painter, {x, height() - 7.0}, 5, theme().text);
        } else if (std::exchange(drawn, std::floor(x)) != std::floor(x)) {
            painter.fillRect(QRectF(drawn, height() - 10, 1, 6), theme().text);
        }
    }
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
