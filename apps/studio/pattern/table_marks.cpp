#include "pattern/table_painter.h"
#include "viewport/marks.h"
#include "widgets/theme.h"

// What TablePainter paints over the pieces: seams, points, the selection, and the tool's offer.

namespace toile::studio {

using PickKind = PatternPick::Kind;

QColor pattern_seam_colour(std::size_t index) {
    constexpr std::array hues{205, 320, 135, 265, 175, 85, 230, 295, 155, 340};
    return QColor::fromHsv(hues.at(index % hues.size()), index / hues.size() % 2 == 0 ? 205 : 130, 225);
}

void TablePainter::paint_seam(const PatternTable& table, const LaidSeam& seam, SeamKind kind, bool threaded) {
    const QColor colour = seam.twisted ? theme().error : pattern_seam_colour(seam.index);
    const double width = threaded ? 4.5 : 3;
    const auto inset = static_cast<float>(width / 2 + 0.5) / view_.scale;
    for (const std::vector<EdgeSpan>& side : seam.sides) {
        for (const EdgeSpan& span : side) {
            QPen pen(colour, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
            if (kind == SeamKind::zip || kind == SeamKind::gather) {
                pen.setDashPattern({kind == SeamKind::zip ? 0.6 : 2, 0.6});
            }
            painter_.setOpacity(span.mirrored && !threaded ? 0.45 : 1);
            painter_.setPen(pen);
            painter_.drawPolyline(pixels(table.chain(span, inset)));
        }
        const int buttons = kind == SeamKind::buttons ? table.pattern().seams[seam.index].buttons : 0;
        for (int i = 0; i < buttons; ++i) {
            dot(table.along(side, (static_cast<float>(i) + 0.5F) / static_cast<float>(buttons)), 3.5, colour);
        }
        painter_.setOpacity(1);
    }
    if (seam.sides[1].empty() || (!threaded && !seam.twisted)) {
        return;
    }
    for (int i = 0; i <= 8 && threaded; ++i) {
        const float share = static_cast<float>(i) / 8;
        painter_.setOpacity(i % 8 == 0 ? 0.95 : 0.45);
        stroke(std::array{table.along(seam.sides[0], share), table.along(seam.sides[1], share)}, colour, 1);
    }
    painter_.setOpacity(1);
    for (const std::vector<EdgeSpan>& side : seam.sides) {
        const QString length = length_text(table.length(side));
        // Off the middle, so that the two do not cover each other on a dart.
        plate(table.along(side, &side == seam.sides.data() ? 0.35F : 0.65F),
              seam.twisted ? tr("%1, twisted").arg(length) : length, colour);
    }
}

void TablePainter::paint_seams(const Seam* selected) {
    const std::vector<Seam>& seams = table_->pattern().seams;
    const LaidSeam* threaded = nullptr;
    for (const LaidSeam& laid : table_->seams()) {
        if (&seams[laid.index] == selected && threaded == nullptr) {
            threaded = &laid;
        } else {
            paint_seam(*table_, laid, seams[laid.index].kind, false);
        }
    }
    if (threaded != nullptr) {
        paint_seam(*table_, *threaded, selected->kind, true);
    }
}

void TablePainter::paint_points() {
    const double radius = std::clamp(view_.scale / 200.0, 1.5, 2.8);
    for (const LaidPiece& laid : table_->pieces()) {
        if (!laid.twin && in_sight(laid)) {
            for (const LaidPoint& point : laid.points) {
                dot(point.at, point.line == nullptr ? radius : 0.75 * radius, theme().text);
            }
        }
    }
}

void TablePainter::light(const PatternTable& table, const PatternPick& pick, const QColor& colour) {
    const LaidPiece* laid = table.find(pick.piece, pick.twin);
    const LaidEdge* edge = table.edge(pick);
    if (pick.kind == PickKind::piece && laid != nullptr) {
        stroke_outline(*laid, QPen(colour, 2.2));
    } else if (pick.kind == PickKind::point && laid != nullptr && laid->point(pick.name) != nullptr) {
        dot(laid->point(pick.name)->at, 5, colour);
    } else if (edge != nullptr && pick.kind == PickKind::edge) {
        stroke(edge->path.points(), colour, 3);
    } else if (edge != nullptr) {
        dot(pick.kind == PickKind::notch ? edge->path.at(pick.at) : edge->edge.controls.at(pick.handle), 5, colour);
    }
}

void TablePainter::paint_selection(const PatternSelection& selection) {
    const PatternPick& pick = selection.pick;
    const LaidPiece* laid = table_->find(pick.piece, pick.twin);
    if (laid == nullptr) {
        return;
    }
    const QColor& lit = theme().accent;
    if (selection.points.empty()) {
        light(*table_, pick, lit);
    }
    for (const std::string& name : selection.points) {
        light(*table_, {PickKind::point, pick.piece, pick.twin, name}, lit);
    }
    for (const LaidEdge* edge : edges_with_handles(*table_, pick)) {
        const std::vector<Vec2>& controls = edge->edge.controls;
        for (std::size_t i = 0; i < controls.size(); ++i) {
            if (edge->edge.shape == EdgeShape::curve) {
                stroke(std::array{edge->path.at(static_cast<float>(i)), controls[i]}, lit, 1);
            }
            const double half = edge->edge.shape == EdgeShape::polyline ? 2 : 3.5;
            painter_.setPen(QPen(lit, 1.5));
            painter_.setBrush(theme().field);
            painter_.drawRect(QRectF(pixel(controls[i]) - QPointF(half, half), QSizeF(2 * half, 2 * half)));
        }
    }
    if (selection.mark) {
        const QPointF mark = pixel(laid->table_from_piece * *selection.mark);
        paint_brush(painter_, mark, 9);
        paint_dot(painter_, mark, 4, active_colour());
    }
}

void TablePainter::paint_offer(const TableOffer& offer, const PatternTable& picked_on) {
    const QColor& lit = theme().accent;
    painter_.setOpacity(0.65);
    light(picked_on, offer.lit, lit);
    painter_.setOpacity(1);
    if (offer.seam) {
        paint_seam(picked_on, *offer.seam, SeamKind::plain, true);
    }
    for (const std::vector<Vec2>& line : offer.lines) {
        stroke(line, QColor(0, 0, 0, 70), 3.5);
        stroke(line, lit, 1.8);
    }
    for (const Vec2& point : offer.dots) {
        dot(point, 3.5, lit);
    }
    if (!offer.snap) {
        return;
    }
    for (const Vec2& guide : offer.snap->guides) {
        const Vec2 beyond = (offer.snap->at - guide).normalized() * 40 / view_.scale;
        stroke(std::array<Vec2, 2>{guide, offer.snap->at + beyond}, axis_colour(2), 1, Qt::DashLine);
    }
    if (offer.snap->kind != TableSnap::Kind::none) {
        const double radius = offer.snap->kind == TableSnap::Kind::point ? 7 : 4;
        painter_.setPen(QPen(axis_colour(2), 1.5));
        painter_.setBrush(Qt::NoBrush);
        painter_.drawEllipse(pixel(offer.snap->at), radius, radius);
    }
}

}  // namespace toile::studio
