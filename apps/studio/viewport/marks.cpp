#include "viewport/marks.h"

#include "toile/tools/pick.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr QColor edge(0, 0, 0, 90);

void paint_arrowhead(QPainter& painter, const View& view, const Polyline& line, const QColor& colour) {
    const auto from = view.pixel_of(line.points.front());
    const auto to = view.pixel_of(line.points.back());
    if (from && to) {
        const Vec2 along = (*to - *from).normalized();
        const Vec2 across(-along.y(), along.x());
        painter.setPen(edge);
        painter.setBrush(colour);
        painter.drawPolygon(QPolygonF({to_point(*to + 6 * along), to_point(*to - 9 * along + 6 * across),
                                       to_point(*to - 9 * along - 6 * across)}));
    }
}

}  // namespace

QColor active_colour() {
    return {0xff, 0xc8, 0x3c};
}

QColor axis_colour(int axis) {
    return std::array{QColor(0xf0, 0x5a, 0x64), QColor(0x6e, 0xc8, 0x50), QColor(0x4c, 0x9a, 0xf5)}.at(axis);
}

void paint_line(QPainter& painter, const View& view, const Polyline& line, const QColor& colour, double width) {
    QPolygonF polygon;
    for (const Vec3& point : line.points) {
        if (const auto pixel = view.pixel_of(point)) {
            polygon.append(to_point(*pixel));
        }
    }
    if (line.closed && !polygon.isEmpty()) {
        polygon.append(QPointF(polygon.front()));
    }
    for (const auto& [ink, breadth] : {std::pair(edge, width + 1.5), std::pair(colour, width)}) {
        painter.setPen(QPen(ink, breadth, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(polygon);
    }
}

void paint_dot(QPainter& painter, const QPointF& centre, double radius, const QColor& colour) {
    painter.setPen(QPen(QColor(0, 0, 0, 150), 1));
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius, radius);
}

void paint_brush(QPainter& painter, const QPointF& centre, double radius) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(edge, 3), QPen(Qt::white, 1.5)}) {
        painter.setPen(pen);
        painter.drawEllipse(centre, radius, radius);
    }
}

QRectF paint_label(QPainter& painter, const View& view, const QPointF& at, const QString& name, const QString& value,
                   bool lit) {
    constexpr double margin = 8;
    const QFont plain = painter.font();
    QFont bold = plain;
    bold.setWeight(QFont::DemiBold);
    const double value_width = value.isEmpty() ? 0 : QFontMetricsF(bold).horizontalAdvance(value) + margin;
    QRectF plate(0, 0, QFontMetricsF(plain).horizontalAdvance(name) + value_width + 2 * margin,
                 QFontMetricsF(plain).height() + 8);
    plate.moveTo(std::max(2.0, std::min(at.x(), view.size.width - plate.width() - 2)),
                 std::max(2.0, std::min(at.y() - plate.height() / 2, view.size.height - plate.height() - 2)));

    painter.setPen(Qt::NoPen);
    painter.setBrush(lit ? active_colour() : theme().panel);
    painter.drawRoundedRect(plate, 5, 5);
    const QRectF inside = plate.adjusted(margin, 0, -margin, 0);
    painter.setPen(lit ? QColor(Qt::black) : theme().muted);
    painter.drawText(inside, Qt::AlignVCenter, name);
    painter.setPen(lit ? QColor(Qt::black) : theme().text);
    painter.setFont(bold);
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, value);
    painter.setFont(plain);
    return plate;
}

void paint_skeleton(QPainter& painter, const View& view, const PosedSkeleton& posed) {
    const std::vector<JointMark> marks = joint_marks(posed, view);
    for (const JointMark& mark : marks) {
        int above = posed.skeleton->joints[mark.joint].parent;
        while (above > 0 && std::ranges::count(marks, above, &JointMark::joint) == 0) {
            above = posed.skeleton->joints[above].parent;
        }
        if (above >= 0) {
            const Polyline bone{.points = {posed.world_from_joint[above].translation(),
                                           posed.world_from_joint[mark.joint].translation()}};
            paint_line(painter, view, bone, QColor(255, 255, 255, 170), 1);
        }
    }
    for (const JointMark& mark : marks) {
        paint_dot(painter, to_point(mark.pixel), 3, Qt::white);
    }
}

void paint_joint(QPainter& painter, const View& view, const Vec3& place, const QString& name) {
    if (const auto pixel = view.pixel_of(place)) {
        paint_dot(painter, to_point(*pixel), 5, active_colour());
        if (!name.isEmpty()) {
            paint_label(painter, view, to_point(*pixel) + QPointF(14, -20), name, {}, false);
        }
    }
}

void paint_gizmo(QPainter& painter, const View& view, const Gizmo& gizmo, const std::optional<Handle>& lit) {
    for (const auto& [handle, line] : handle_lines(gizmo, view)) {
        const QColor own = handle.shape == Handle::Shape::knob ? QColor(Qt::white) : axis_colour(handle.axis);
        const QColor colour = handle == lit ? active_colour() : own;
        paint_line(painter, view, line, colour, handle == lit ? 3.5 : 2.5);
        if (handle.shape == Handle::Shape::arrow) {
            paint_arrowhead(painter, view, line, colour);
        }
    }
}

void paint_compass(QPainter& painter, const View& view) {
    const QPointF centre(40, view.size.height - 40);
    const Mat3 view_from_world = view.camera.world_from_view().linear().transpose();
    for (int axis = 0; axis < 3; ++axis) {
        const QPointF reach((view.camera.mirrored ? -1 : 1) * view_from_world(0, axis), -view_from_world(1, axis));
        if (reach.manhattanLength() > 0.2) {
            painter.setPen(QPen(axis_colour(axis), 1.5, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(centre, centre + 18 * reach);
            const QPointF letter = centre + 18 * reach + 9 * reach / std::hypot(reach.x(), reach.y());
            painter.drawText(QRectF(letter - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter, QChar('X' + axis));
        }
    }
}

}  // namespace toile::studio
