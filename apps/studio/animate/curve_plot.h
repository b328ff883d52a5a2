#pragma once

#include <QPolygonF>

#include "animate/key_rows.h"

class QPainter;

namespace toile::studio {

/// A curve as it lies in the curve editor. Only what is within the painter's clip takes time to draw.
struct CurvePlot {
    const KeyCurve& curve;
    QPointF origin;  ///< where a time and a value of 0 are
    QPointF scale;   ///< pixels a second, and for each unit of value

    [[nodiscard]] QPointF place_of(double time, double value) const {
        return {origin.x() + time * scale.x(), origin.y() + value * scale.y()};
    }
    [[nodiscard]] double time_at(double x) const { return (x - origin.x()) / scale.x(); }

    /// It is fainter beyond its keys. A `width` of 0 is a hairline, which is much quicker.
    void paint_line(QPainter& painter, QColor ink, double width) const;
    /// Its selected keys, or all. With a `radius` of 0 they are dots, and no more than can be told apart.
    void paint_keys(QPainter& painter, bool selected, const QColor& ink, double radius) const;

    /// Its points from one time to another: at each key, and every few pixels between. Where many keys share those
    /// pixels, the highest and the lowest stand for them.
    [[nodiscard]] QPolygonF trace(double from, double to) const;
};

/// The least and the greatest value of a curve, or of its selected keys. It must have some.
[[nodiscard]] std::pair<double, double> value_range(const KeyCurve& curve, bool only_selected);

/// Level lines at round values, each with its number, in an area that runs from `low` up to `high`.
void paint_value_grid(QPainter& painter, const QRectF& area, double low, double high, const QString& unit);

}  // namespace toile::studio
