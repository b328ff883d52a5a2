#include "animate/curve_plot.h"

#include <QPainter>

#include "animate/time_view.h"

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

}  // namespace toile::studio
