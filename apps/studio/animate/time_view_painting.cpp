#include <QPaintEvent>
#include <QPainter>

#include "animate/time_view.h"
#include "editor/strings.h"
#include "toile/scene/sound_part.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

QColor faded(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

}  // namespace

double round_step(double amount) {
    const double power = std::pow(10.0, std::floor(std::log10(amount)));
    return power * (amount <= power ? 1 : amount <= 2 * power ? 2 : amount <= 5 * power ? 5 : 10);
}

void paint_diamond(QPainter& painter, const QPointF& at, double radius, const QColor& fill) {
    const std::array corners{at - QPointF(radius, 0), at - QPointF(0, radius), at + QPointF(radius, 0),
                             at + QPointF(0, radius)};
    painter.setPen(theme().field);
    painter.setBrush(fill);
    painter.drawConvexPolygon(corners.data(), corners.size());
}

void TimeView::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.fillRect(event->rect(), theme().panel);
    const auto within = [&](const QRect& part, const auto& paint) {
        if (part.intersects(event->rect())) {
            painter.save();
            painter.setClipRect(part & event->rect());
            painter.setRenderHint(QPainter::Antialiasing);
            paint();
            painter.restore();
        }
    };
    const QRect timed(gutter_width, 0, area().width(), height());
    within(timed, [&] {
        paint_grid(painter);
        paint_markers(painter);
    });
    within({0, area().bottom() + 1, area().right() + 1, height() - area().bottom() - 1}, [&] { paint_sound(painter); });
    within(area(), [&] { paint_area(painter); });
    within(gutter(), [&] { paint_gutter(painter); });
    within(timed, [&] { paint_playhead(painter); });
    painter.fillRect(0, area().top() - 1, width(), 1, hasFocus() ? faded(theme().accent, 0.6F) : theme().border);
    painter.fillRect(gutter_width - 1, 0, 1, height(), theme().border);
}

void TimeView::paint_grid(QPainter& painter) const {
    const QRectF below(gutter_width, area().top(), area().width(), height() - area().top());
    const auto held = [&](double time) { return std::clamp(x_of(time), below.left(), below.right()); };
    // What lies outside the scene is dimmed.
    painter.fillRect(below, theme().window);
    painter.fillRect(below, faded(theme().panel, 0.75F));
    const double end = end_ > 0 ? held(end_) : below.right();
    painter.fillRect(QRectF(held(0), below.top(), end - held(0), below.height()), theme().field);

    const double frames_a_pixel = (time_at(1) - time_at(0)) * frame_rate();
    const auto numbered = std::llround(std::max(round_step(56 * frames_a_pixel), 1.0));
    const auto ticked = numbered % 5 == 0 ? numbered / 5 : 1;
    const QRectF wanted = painter.clipBoundingRect().adjusted(-40, 0, 40, 0);
    const auto first = std::llround(std::floor(time_at(wanted.left()) * frame_rate() / static_cast<double>(ticked)));
    painter.setPen(theme().muted);
    for (auto frame = first * ticked;; frame += ticked) {
        const double x = std::floor(x_of(static_cast<double>(frame) / frame_rate()));
        if (x > wanted.right()) {
            return;
        }
        const bool major = frame % numbered == 0;
        painter.fillRect(QRectF(x, ruler_height() - 4, 1, 3), major ? theme().muted : theme().border);
        painter.fillRect(QRectF(x, below.top(), 1, below.height()), faded(theme().border, major ? 0.8F : 0.25F));
        if (major) {
            painter.drawText(QRectF(x - 40, 0, 81, ruler_height() - 4), Qt::AlignCenter, QString::number(frame));
        }
    }
}

void TimeView::paint_markers(QPainter& painter) const {
    std::vector<Marker> markers = editor().scene().settings.markers;
    std::ranges::sort(markers, {}, &Marker::time);
    for (std::size_t m = 0; m < markers.size(); ++m) {
        const double x = std::floor(x_of(markers[m].time)) + 0.5;
        if (x < gutter_width - 200 || x > width()) {
            continue;
        }
        const double room = m + 1 < markers.size() ? std::min(x_of(markers[m + 1].time) - x - 14, 200.0) : 200;
        const double top = ruler_height() + 4;
        painter.setPen(QPen(faded(theme().muted, 0.7F), 1, Qt::DashLine));
        painter.drawLine(QPointF(x, area().top()), QPointF(x, height()));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().text);
        painter.drawPolygon(QPolygonF({{x - 4, top}, {x + 4, top}, {x + 4, top + 6}, {x, top + 11}, {x - 4, top + 6}}));
        painter.setPen(theme().text);
        painter.drawText(QRectF(x + 8, ruler_height(), 200, row_height), Qt::AlignVCenter,
                         fontMetrics().elidedText(to_qt(markers[m].name), Qt::ElideRight, qRound(room)));
    }
}

void TimeView::paint_sound(QPainter& painter) const {
    const QRect strip(0, area().bottom() + 1, area().right() + 1, height() - area().bottom() - 1);
    painter.fillRect(0, strip.top(), strip.width(), 1, theme().border);
    painter.setPen(theme().muted);
    painter.drawText(strip.adjusted(8, 0, 0, 0), Qt::AlignVCenter, tr("Sound"));
    const QRect wanted = painter.clipBoundingRect().toAlignedRect() & strip.adjusted(gutter_width, 0, 0, 0);
    if (wanted.isEmpty()) {
        return;
    }
    const std::vector<float> peaks =
        sound_peaks(editor().scene(), time_at(wanted.left()), time_at(wanted.right() + 1), wanted.width());
    for (int column = 0; column < std::ssize(peaks); ++column) {
        // The root, so that speech shows as well as a bang.
        const double half = std::sqrt(std::min(peaks[column], 1.0F)) * (strip.height() - 3) / 2;
        painter.fillRect(QRectF(wanted.left() + column, strip.center().y() + 1 - half, 1, 2 * half),
                         QColor(0x4c, 0xb0, 0xa8));
    }
}

void TimeView::paint_playhead(QPainter& painter) const {
    const double x = std::floor(x_of(now())) + 0.5;
    if (x < 0 || x > width() + 40) {
        return;
    }
    const QString number = QString::number(std::llround(now() * frame_rate()));
    const double half = std::max(fontMetrics().horizontalAdvance(number) / 2.0 + 5, 10.0);
    const QRectF flag(x - half, 1, 2 * half, ruler_height() - 4);
    painter.fillRect(QRectF(x - 0.75, 2, 1.5, height()), theme().accent);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().accent);
    painter.drawRoundedRect(flag, 4, 4);
    painter.setPen(theme().on_accent);
    painter.drawText(flag, Qt::AlignCenter, number);
}

}  // namespace toile::studio
