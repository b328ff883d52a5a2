#include "pattern/table_painter.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainterPath>

#include "editor/strings.h"
#include "pattern/pattern_editor.h"
#include "toile/core/error.h"
#include "toile/garment/allowance.h"
#include "viewport/marks.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr int longest_picture = 4096;

QColor faded(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

/// A point well inside a piece, and how far it is from the outline.
std::pair<Vec2, float> roomiest(const LaidPiece& laid) {
    std::pair<Vec2, float> best(laid.bounds.center(), 0);
    float score = -1;
    for (int i = 0; i < 49; ++i) {
        const Vec2 share = (Vec2(i % 7, i / 7) + Vec2::Ones()) / 8;
        const Vec2 point = laid.bounds.min() + share.cwiseProduct(laid.bounds.sizes());
        if (!encloses(laid.outline, point)) {
            continue;
        }
        float room = std::numeric_limits<float>::infinity();
        for (const LaidEdge& edge : laid.edges) {
            if (edge.line == nullptr || edge.line->kind == LineKind::hole) {
                room = std::min(room, (edge.path.at(edge.path.nearest_share(point)) - point).norm());
            }
        }
        if (const float merit = room * (1 - (share - Vec2(0.5F, 0.5F)).norm()); merit > score) {
            score = merit;
            best = {point, room};
        }
    }
    return best;
}

}  // namespace

const QImage& TableMemory::picture(const std::shared_ptr<const Texture>& texture, bool upright) {
    if (!pictures_.contains(texture)) {
        if (pictures_.size() >= 16) {
            pictures_.clear();
        }
        const std::string_view encoded = texture->encoded.view();
        QByteArray bytes(encoded.data(), static_cast<qsizetype>(encoded.size()));
        QBuffer buffer(&bytes);
        QImageReader reader(&buffer);
        reader.setAutoTransform(upright);
        reader.setScaledSize(
            reader.size().boundedTo(reader.size().scaled(longest_picture, longest_picture, Qt::KeepAspectRatio)));
        pictures_[texture] = reader.read().convertToFormat(QImage::Format_ARGB32_Premultiplied);
    }
    return pictures_.at(texture);
}

const std::vector<Vec2>& TableMemory::cut_line(const std::shared_ptr<const PatternTable>& table,
                                               const PatternPiece& piece) {
    if (std::exchange(cut_from_, table) != table) {
        cut_lines_.clear();
    }
    const auto [entry, fresh] = cut_lines_.try_emplace(piece.name);
    try {
        if (fresh) {
            entry->second = cut_line_of(table->pattern(), piece);
        }
    } catch (const Error&) {
        entry->second.clear();
    }
    return entry->second;
}

TableBox tracing_box(const Tracing& tracing, const QImage& picture) {
    const float aspect = static_cast<float>(picture.height()) / static_cast<float>(std::max(picture.width(), 1));
    return {tracing.at, tracing.at + tracing.width * Vec2(1, aspect)};
}

TablePainter::TablePainter(QPainter& painter, const TableView& view, std::shared_ptr<const PatternTable> table,
                           const Preferences& preferences, TableMemory& memory)
    : painter_(painter),
      view_(view),
      table_(std::move(table)),
      preferences_(preferences),
      memory_(memory),
      plain_(painter.font()),
      small_(painter.font()) {
    small_.setPointSizeF(0.82 * plain_.pointSizeF());
}

QPointF TablePainter::pixel(const Vec2& point) const {
    return to_point(view_.pixel_of(point));
}

QPolygonF TablePainter::pixels(std::span<const Vec2> points) const {
    QPolygonF polygon;
    polygon.reserve(std::ssize(points));
    for (const Vec2& point : points) {
        polygon.append(pixel(point));
    }
    return polygon;
}

bool TablePainter::in_sight(const LaidPiece& laid) const {
    return TableBox(view_.point_at({-40, -40}))
        .extend(view_.point_at(view_.size + Vec2(40, 40)))
        .intersects(laid.bounds);
}

QString TablePainter::length_text(float length) const {
    return preferences_.format(length, Quantity::length);
}

void TablePainter::stroke(std::span<const Vec2> points, const QColor& colour, double width, Qt::PenStyle style) {
    painter_.setPen(QPen(colour, width, style, Qt::FlatCap, Qt::RoundJoin));
    painter_.drawPolyline(pixels(points));
}

void TablePainter::stroke_outline(const LaidPiece& laid, const QPen& pen) {
    for (const LaidEdge& edge : laid.edges) {
        if (edge.line == nullptr || edge.line->kind == LineKind::hole) {
            stroke(edge.path.points(), pen.color(), pen.widthF(), laid.is_fold(edge) ? Qt::DashDotLine : pen.style());
        }
    }
}

void TablePainter::dot(const Vec2& point, double radius, const QColor& colour) {
    paint_dot(painter_, pixel(point), radius, colour);
}

void TablePainter::write_along(const LaidPiece& laid, const LaidEdge& edge, const QString& text, double offset) {
    const QSizeF size(QFontMetricsF(small_).horizontalAdvance(text), 0.8 * QFontMetricsF(small_).height());
    const Vec2 ahead = edge.path.direction_at(0.5F);
    const QPointF middle = pixel(edge.path.at(0.5F) + laid.inward(edge, 0.5F) * (offset / view_.scale));
    QTransform placed;
    placed.translate(middle.x(), middle.y())
        .rotateRadians(std::remainder(0.01 - std::atan2(ahead.y(), ahead.x()), pi) - 0.01);
    const QRectF words(QPointF(-size.width() / 2, -size.height() / 2), size);
    const QRectF room = placed.mapRect(words);
    // In a narrow dart, it would be written on the cloth.
    const bool on_cloth =
        encloses(laid.outline, edge.path.at(0.5F) + laid.inward(edge, 0.5F) * ((offset - 8) / view_.scale));
    if (!on_cloth && edge.path.length() * view_.scale > size.width() + 6 &&
        std::ranges::none_of(written_, [&](const QRectF& other) { return other.intersects(room); })) {
        written_.append(room);
        painter_.setTransform(placed);
        painter_.setFont(small_);
        painter_.drawText(words, Qt::AlignCenter | Qt::TextDontClip, text);
        painter_.resetTransform();
    }
}

void TablePainter::plate(const Vec2& point, const QString& text, const QColor& colour) {
    QRectF box(0, 0, QFontMetricsF(small_).horizontalAdvance(text) + 10, QFontMetricsF(small_).height() + 3);
    box.moveCenter(pixel(point));
    painter_.setPen(QPen(colour, 1));
    painter_.setBrush(theme().panel);
    painter_.drawRoundedRect(box, 4, 4);
    painter_.setPen(theme().text);
    painter_.setFont(small_);
    painter_.drawText(box, Qt::AlignCenter, text);
}

void TablePainter::paint_ground(const Tracing& tracing) {
    painter_.fillRect(QRectF(0, 0, view_.size.x(), view_.size.y()), theme().field);
    const auto [step, bold] = view_.grid(preferences_.inches.on());
    const TableBox seen = TableBox(view_.point_at(Vec2::Zero())).extend(view_.point_at(view_.size));
    for (const int axis : {0, 1}) {
        const long last = std::lround(seen.max()[axis] / step);
        for (long i = std::lround(seen.min()[axis] / step); i <= last && last - i < 2000; ++i) {
            const float at = view_.pixel_of(Vec2::Constant(static_cast<float>(i) * step))[axis];
            painter_.setPen(QPen(faded(theme().border, i % bold == 0 ? 0.6F : 0.22F), 0));
            painter_.drawLine(axis == 0 ? QLineF(at, 0, at, view_.size.y()) : QLineF(0, at, view_.size.x(), at));
        }
    }
    painter_.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    if (tracing.picture) {
        const QImage& picture = memory_.picture(tracing.picture, true);
        const TableBox box = tracing_box(tracing, picture);
        painter_.setOpacity(tracing.opacity);
        painter_.drawImage(QRectF(pixel(box.corner(TableBox::TopLeft)), pixel(box.corner(TableBox::BottomRight))),
                           picture);
        painter_.setOpacity(1);
    }
}

QBrush TablePainter::cloth_of(const LaidPiece& laid) {
    const PatternPiece& piece = *laid.piece;
    if (!piece.texture || memory_.picture(piece.texture, false).isNull()) {
        return to_colour(fabric_of(table_->pattern(), piece).colour);
    }
    QBrush print(memory_.picture(piece.texture, false));
    // A print runs on across a fold, and is never seen mirrored.
    const LaidPiece& drawn = piece.mirroring == Mirroring::fold ? *table_->find(piece.name) : laid;
    const Vec2 up = drawn.table_from_piece.linear() * Vec2(std::cos(piece.grain), std::sin(piece.grain));
    const QPointF origin = pixel(drawn.table_from_piece.translation());
    const double scale = view_.scale * piece.texture_width / static_cast<double>(print.textureImage().width());
    print.setTransform(
        QTransform().translate(origin.x(), origin.y()).rotateRadians(std::atan2(up.x(), up.y())).scale(scale, scale));
    return print;
}

void TablePainter::fill(const LaidPiece& laid, double opacity) {
    QPainterPath shape;
    shape.addPolygon(pixels(laid.outline));
    for (const InnerLine& line : laid.piece->lines) {
        if (line.kind == LineKind::hole) {
            std::vector<Vec2> hole = chain_of(line.edges);
            std::ranges::for_each(hole, [&](Vec2& point) { point = laid.table_from_piece * point; });
            shape.addPolygon(pixels(hole));
        }
    }
    painter_.setOpacity(opacity);
    painter_.fillPath(shape, cloth_of(laid));
    if (laid.piece->interfaced) {
        painter_.fillPath(shape, QBrush(QColor(110, 110, 110, 150), Qt::BDiagPattern));
    }
    painter_.setOpacity(1);
}

void TablePainter::paint_cut_line(const LaidPiece& laid) {
    std::vector<Vec2> line = memory_.cut_line(table_, *laid.piece);
    std::ranges::for_each(line, [&](Vec2& point) { point = laid.table_from_piece * point; });
    painter_.setPen(QPen(theme().muted, 1));
    painter_.setBrush(faded(theme().muted, 0.15F));
    painter_.drawPolygon(pixels(line));
}

void TablePainter::paint_inner_marks(const LaidPiece& laid, const QColor& ink) {
    for (const LaidEdge& edge : laid.edges) {
        if (edge.line != nullptr && edge.line->kind != LineKind::hole) {
            stroke(edge.path.points(), ink, 1, edge.line->kind == LineKind::fold ? Qt::DashDotLine : Qt::DashLine);
        }
    }
    painter_.setPen(QPen(ink, 1.3));
    painter_.setBrush(Qt::NoBrush);
    for (const LaidPoint& point : laid.points) {
        if (point.line != nullptr && point.line->kind == LineKind::drill) {
            painter_.drawEllipse(pixel(point.at), 4, 4);
        }
    }
    for (const Notch& notch : laid.piece->notches) {
        const LaidEdge& edge = *laid.edge(notch.edge);
        const Vec2 in = laid.inward(edge, notch.at) / view_.scale;
        for (int i = 0; i < notch.count; ++i) {
            const Vec2 foot =
                edge.path.at(notch.at) + Vec2(-in.y(), in.x()) * static_cast<float>(4 * i - 2 * (notch.count - 1));
            stroke(std::array<Vec2, 2>{foot, foot + 9 * in}, ink, 1.5);
        }
    }
}

void TablePainter::paint_legend(const LaidPiece& laid, const QColor& ink, bool worn) {
    const PatternPiece& piece = *laid.piece;
    const auto [middle, room] = roomiest(laid);
    const Vec2 along = Vec2(std::cos(piece.grain), std::sin(piece.grain)) / view_.scale;
    const Vec2 across(-along.y(), along.x());
    const QString name = to_qt(piece.name).left(40).replace('_', ' ');
    QFont bold = room * view_.scale > 28 ? plain_ : small_;
    bold.setWeight(QFont::DemiBold);
    const QFontMetricsF metrics(bold);
    const bool unplaced = worn && !piece.place;
    const float clear = std::abs(std::cos(piece.grain)) * static_cast<float>(metrics.horizontalAdvance(name)) / 2 +
                        (unplaced ? 22.0F : 10.0F);
    const auto fits = [&](float reach) {
        return encloses(laid.outline, middle + reach * along) && encloses(laid.outline, middle - reach * along);
    };
    float reach = clear + 45;
    while (reach > clear + 10 && !fits(reach + 6)) {
        reach -= 6;
    }
    for (const float way : {-1.0F, 1.0F}) {
        if (const Vec2 tip = middle + way * reach * along; reach > clear + 10) {
            stroke(std::array<Vec2, 2>{middle + way * clear * along, tip}, ink, 1);
            stroke(std::array<Vec2, 3>{tip - way * 6 * along + 3 * across, tip, tip - way * 6 * along - 3 * across},
                   ink, 1);
        }
    }
    const QSizeF extent = QSizeF(laid.bounds.sizes().x(), laid.bounds.sizes().y()) * view_.scale;
    if (std::min(extent.width(), extent.height()) < 7) {
        return;
    }
    const bool sideways = extent.width() < metrics.horizontalAdvance(name) && extent.height() > 1.5 * extent.width();
    const Vec2 margins = (middle - laid.bounds.min()).cwiseMin(laid.bounds.max() - middle);
    const double width = 2 * margins[sideways ? 1 : 0] * view_.scale;
    const bool noted = unplaced && room * view_.scale > 16;
    painter_.translate(pixel(middle));
    painter_.rotate(sideways ? -90 : 0);
    painter_.setPen(ink);
    painter_.setFont(bold);
    painter_.drawText(QRectF(-width / 2, noted ? -17 : -10, width, 20), Qt::AlignCenter,
                      metrics.elidedText(name, Qt::ElideRight, width));
    if (noted) {
        painter_.setFont(small_);
        painter_.drawText(QRectF(-60, -1, 120, 18), Qt::AlignCenter, tr("not worn"));
    }
    painter_.resetTransform();
}

void TablePainter::paint_pieces(bool see_through, bool worn) {
    for (const LaidPiece& laid : table_->pieces()) {
        if (!in_sight(laid)) {
            continue;
        }
        if (!laid.twin && preferences_.allowances.on()) {
            paint_cut_line(laid);
        }
        const double opacity = (laid.twin ? 0.3 : 0.92) * (see_through ? 0.35 : 1);
        fill(laid, opacity);
        const QColor cloth = laid.piece->texture
                                 ? memory_.picture(laid.piece->texture, false).scaled(1, 1).pixelColor(0, 0)
                                 : cloth_of(laid).color();
        const double lightness = std::lerp(qGray(theme().field.rgb()), qGray(cloth.rgb()), opacity);
        const QColor ink = lightness > 135 ? QColor(30, 30, 30, 215) : QColor(255, 255, 255, 225);
        stroke_outline(laid, laid.twin ? QPen(faded(theme().muted, 0.7F), 1) : QPen(theme().text, 1.2));
        paint_inner_marks(laid, laid.twin ? faded(ink, 0.4F) : ink);
        if (laid.twin) {
            continue;
        }
        paint_legend(laid, ink, worn);
        for (const LaidEdge& edge : laid.edges) {
            if (preferences_.edge_lengths.on() && edge.line == nullptr) {
                painter_.setPen(theme().muted);
                const double beyond =
                    preferences_.allowances.on() ? allowance_of(table_->pattern(), *laid.piece, edge.edge) : 0;
                write_along(laid, edge, length_text(edge.path.length()).section(' ', 0, 0), -8 - beyond * view_.scale);
            }
        }
    }
}

void TablePainter::paint_scale() {
    const auto [step, bold] = view_.grid(preferences_.inches.on());
    const float length = step * static_cast<float>(bold);
    const QPointF start(14, view_.size.y() - 14);
    const QPointF end = start + QPointF(length * view_.scale, 0);
    const QPointF tick(0, -4);
    painter_.setPen(QPen(theme().muted, 1));
    painter_.drawPolyline(QPolygonF({start + tick, start, end, end + tick}));
    painter_.setFont(small_);
    painter_.drawText(end + QPointF(6, 1), length_text(length));
    painter_.setFont(plain_);
}

}  // namespace toile::studio
