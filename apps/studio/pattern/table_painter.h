#pragma once

#include <QCoreApplication>
#include <QPainter>
#include <map>

#include "editor/preferences.h"
#include "toile/tools/table_tools.h"

namespace toile::studio {

/// What is slow to make, and is kept from one picture of the table to the next.
class TableMemory {
public:
    /// Null if it cannot be read. An `upright` one is turned as its camera says.
    [[nodiscard]] const QImage& picture(const std::shared_ptr<const Texture>& texture, bool upright);
    /// In the piece's frame; empty where it cannot be made.
    [[nodiscard]] const std::vector<Vec2>& cut_line(const std::shared_ptr<const PatternTable>& table,
                                                    const PatternPiece& piece);

private:
    std::map<std::shared_ptr<const Texture>, QImage> pictures_;
    std::shared_ptr<const PatternTable> cut_from_;
    std::map<std::string, std::vector<Vec2>> cut_lines_;
};

/// A colour for each seam of a pattern, unlike that of the selection and that of an error.
[[nodiscard]] QColor pattern_seam_colour(std::size_t index);

/// Where a picture to trace lies.
[[nodiscard]] TableBox tracing_box(const Tracing& tracing, const QImage& picture);

/// Paints one picture of a table. Its methods are in the order in which they are to be called.
class TablePainter {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::TablePainter)

public:
    TablePainter(QPainter& painter, const TableView& view, std::shared_ptr<const PatternTable> table,
                 const Preferences& preferences, TableMemory& memory);

    void paint_ground(const Tracing& tracing);
    /// With `worn`, a piece that has no place on the body says so.
    void paint_pieces(bool see_through, bool worn);
    void paint_seams(const Seam* selected);
    void paint_points();
    void paint_selection(const PatternSelection& selection);
    /// `picked_on` is the table that the offer's names are of.
    void paint_offer(const TableOffer& offer, const PatternTable& picked_on);
    void paint_scale();

private:
    [[nodiscard]] QPointF pixel(const Vec2& point) const;
    [[nodiscard]] QPolygonF pixels(std::span<const Vec2> points) const;
    [[nodiscard]] bool in_sight(const LaidPiece& laid) const;
    [[nodiscard]] QString length_text(float length) const;
    void stroke(std::span<const Vec2> points, const QColor& colour, double width, Qt::PenStyle style = Qt::SolidLine);
    void stroke_outline(const LaidPiece& laid, const QPen& pen);
    void dot(const Vec2& point, double radius, const QColor& colour);
    /// Along an edge and upright, unless there is no room.
    void write_along(const LaidPiece& laid, const LaidEdge& edge, const QString& text, double offset);
    void plate(const Vec2& point, const QString& text, const QColor& colour);

    [[nodiscard]] QBrush cloth_of(const LaidPiece& laid);
    void fill(const LaidPiece& laid, double opacity);
    void paint_cut_line(const LaidPiece& laid);
    void paint_inner_marks(const LaidPiece& laid, const QColor& ink);
    void paint_legend(const LaidPiece& laid, const QColor& ink, bool worn);
    void paint_seam(const PatternTable& table, const LaidSeam& seam, SeamKind kind, bool threaded);
    void light(const PatternTable& table, const PatternPick& pick, const QColor& colour);

    QPainter& painter_;
    TableView view_;
    std::shared_ptr<const PatternTable> table_;
    const Preferences& preferences_;
    TableMemory& memory_;
    QFont plain_;
    QFont small_;
    QList<QRectF> written_;
};

}  // namespace toile::studio
