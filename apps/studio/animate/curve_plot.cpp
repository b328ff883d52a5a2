#include "animate/curve_plot.h"

#include <QPainter>

#include "animate/time_view.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr double column_width = 2;

}  // namespace

QPolygonF CurvePlot::trace(double from, double to) const {
    const std::vector<Key>& keys = curve.keys();
    QPolygonF line;
    const auto add = [&](double time, double value) {
        const QPointF at = place_of(time, value);
        line.append({at.x(), std::clamp(at.y(), -2e3, 4e3)});
    };
    if (from >= to) {
        return line;
    }
    add(from, curve.channel().at(from));
    std::size_t next = curve.between(from, from).second;
    double time = from;
    for (auto column = std::llround(std::floor(place_of(from, 0).x() / column_width)) + 1; time < to; ++column) {
        time = std::min(time_at(static_cast<double>(column) * column_width), to);
        const std::size_t first = next;
        std::size_t low = first;
        std::size_t high = first;
        for (; next < keys.size() && keys[next].time <= time + same_moment; ++next) {
            low = keys[next].value < keys[low].value ? next : low;
            high = keys[next].value > keys[high].value ? next : high;
        }
        if (next == first + 1 && first > 0 && keys[first - 1].leaves == Interpolation::step) {
            add(keys[first].time, keys[first - 1].value);
        }
        if (next > first) {
            add(keys[std::min(low, high)].time, keys[std::min(low, high)].value);
        }
        if (low != high) {
            add(keys[std::max(low, high)].time, keys[std::max(low, high)].value);
        }
        if (next < first + 2 || time >= to) {
            add(time, curve.channel().at(time));
        }
    }
    return line;
}

void CurvePlot::paint_line(QPainter& painter, QColor ink, double width) const {
    const QRectF strip = painter.clipBoundingRect();
    const double from = time_at(column_width * (std::floor(strip.left() / column_width) - 3));
    const double to = time_at(column_width * (std::floor(strip.right() / column_width) + 4));
    const double first = std::clamp(curve.keys().front().time, from, to);
    const double last = std::clamp(curve.keys().back().time, from, to);
    painter.setPen(QPen(ink, width));
    painter.drawPolyline(trace(first, last));
    ink.setAlphaF(0.5F * ink.alphaF());
    painter.setPen(QPen(ink, 0));
    painter.drawPolyline(trace(from, first));
    painter.drawPolyline(trace(last, to));
}

void CurvePlot::paint_keys(QPainter& painter, bool selected, const QColor& ink, double radius) const {
    const QRectF strip = painter.clipBoundingRect().adjusted(-8, -8, 8, 8);
    auto [first, end] = curve.between(time_at(strip.left()), time_at(strip.right()));
    if (selected) {
        first = std::ranges::lower_bound(curve.selected, first) - curve.selected.begin();
        end = std::ranges::lower_bound(curve.selected, end) - curve.selected.begin();
    }
    const std::vector<Key>& keys = curve.keys();
    int drawn = -1;
    for (std::size_t n = first; n < end; ++n) {
        const Key& key = keys[selected ? curve.selected[n] : n];
        const QPointF at = place_of(key.time, key.value);
        const int column = static_cast<int>(at.x()) / 3;
        if (radius > 0 && strip.contains(at)) {
            paint_diamond(painter, at, radius, ink);
        } else if (radius == 0 && std::exchange(drawn, column) != column && strip.contains(at)) {
            painter.fillRect(static_cast<int>(at.x()) - 1, static_cast<int>(at.y()) - 1, 3, 3, ink);
        }
    }
}

std::pair<double, double> value_range(const KeyCurve& curve, bool only_selected) {
    const std::vector<Key>& keys = curve.keys();
    std::pair range(1e30, -1e30);
    const auto take = [&](double value) { range = {std::min(range.first, value), std::max(range.second, value)}; };
    const std::size_t count = only_selected ? curve.selected.size() : keys.size();
    for (std::size_t n = 0; n < count; ++n) {
        take(keys[only_selected ? curve.selected[n] : n].value);
        // A curve with few keys may swing well past them.
        for (int part = 1; !only_selected && count < 200 && n + 1 < count && part < 6; ++part) {
            take(value_between(keys[n], keys[n + 1], std::lerp(keys[n].time, keys[n + 1].time, part / 6.0)));
        }
    }
    return range;
}

void paint_value_grid(QPainter& painter, const QRectF& area, double low, double high, const QString& unit) {
    const double step = round_step((high - low) * 24 / area.height());
    painter.save();
    QFont small = painter.font();
    small.setPointSizeF(0.85 * small.pointSizeF());
    painter.setFont(small);
    painter.setPen(theme().muted);
    for (auto line = std::llround(std::ceil(low / step)); static_cast<double>(line) * step <= high; ++line) {
        const double value = static_cast<double>(line) * step;
        const double y = std::floor(std::lerp(area.bottom(), area.top(), (value - low) / (high - low)));
        QColor ink = theme().border;
        ink.setAlpha(line == 0 ? 255 : 110);
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), ink);
        painter.drawText(QPointF(area.left() + 4, y - 2), QString::number(value) + unit);
    }
    painter.restore();
}

}  // namespace toile::studio
