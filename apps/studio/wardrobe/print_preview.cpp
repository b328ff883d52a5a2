#include "wardrobe/print_preview.h"

#include <QDialog>
#include <QPainter>
#include <QVBoxLayout>

#include "editor/strings.h"

namespace toile::studio {
namespace {

void paint_text(QPainter& painter, const PageText& text, const QPointF& at, double scale) {
    constexpr int smallest = 6;
    const int height = qRound(text.height * scale);
    if (height < smallest) {
        return;
    }
    QFont font = painter.font();
    font.setPixelSize(height);
    painter.save();
    painter.setFont(font);
    painter.setPen(QColor::fromRgbF(text.grey, text.grey, text.grey));
    painter.translate(at);
    painter.rotate(-degrees(text.angle));
    const QString words = to_qt(text.text);
    painter.drawText(QPointF(text.centred ? -painter.fontMetrics().horizontalAdvance(words) / 2.0 : 0, 0), words);
    painter.restore();
}

void paint_sheet(QPainter& painter, const PrintPage& sheet, const QRectF& paper, double scale) {
    const auto place = [&](const Vec2& point) { return paper.bottomLeft() + scale * QPointF(point.x(), -point.y()); };
    painter.fillRect(paper, Qt::white);
    for (const PageGroup& group : sheet.groups) {
        for (const PageLine& line : group.lines) {
            QPolygonF points;
            std::ranges::transform(line.points, std::back_inserter(points), place);
            const float grey = std::max(style_of(line.ink).grey, line.ink == Ink::cut ? 0 : 0.45F);
            painter.setPen(QPen(QColor::fromRgbF(grey, grey, grey), line.ink == Ink::cut ? 1 : 0.6));
            painter.setBrush(line.ink == Ink::cut ? QBrush(QColor(230, 180, 110, 70)) : QBrush());
            line.closed ? painter.drawPolygon(points) : painter.drawPolyline(points);
        }
        for (const PageText& text : group.texts) {
            paint_text(painter, text, place(text.at), scale);
        }
    }
}

}  // namespace

void PrintPreview::show_sheets(std::vector<PrintPage> sheets) {
    sheets_ = std::move(sheets);
    setCursor(sheets_.empty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
    update();
}

void PrintPreview::paintEvent(QPaintEvent* /*event*/) {
    constexpr int gap = 6;
    QSizeF cell;
    for (const PrintPage& sheet : sheets_) {
        cell = cell.expandedTo({sheet.size.x(), sheet.size.y()});
    }
    const auto count = static_cast<int>(sheets_.size());
    int columns = 1;
    double scale = 0;
    for (int across = 1; across <= count; ++across) {
        const int down = (count + across - 1) / across;
        const double fits = std::min((width() - (gap * (across - 1))) / (across * cell.width()),
                                     (height() - (gap * (down - 1))) / (down * cell.height()));
        if (fits > scale) {
            scale = fits;
            columns = across;
        }
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QSizeF pitch = cell * scale + QSizeF(gap, gap);
    const double left = (width() + gap - (columns * pitch.width())) / 2;
    for (int i = 0; i < count; ++i) {
        const PrintPage& sheet = sheets_[static_cast<std::size_t>(i)];
        const int row = i / columns;
        const QPointF corner(left + ((i % columns) * pitch.width()), row * pitch.height());
        paint_sheet(painter, sheet, {corner, scale * QSizeF(sheet.size.x(), sheet.size.y())}, scale);
    }
}

void PrintPreview::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (auto* large = qobject_cast<QDialog*>(window())) {
        large->accept();
    } else if (!sheets_.empty()) {
        QDialog dialog(this);
        dialog.setWindowTitle(QObject::tr("Preview"));
        auto* preview = new PrintPreview;
        preview->show_sheets(sheets_);
        (new QVBoxLayout(&dialog))->addWidget(preview);
        dialog.resize(window()->size() * 0.9);
        dialog.exec();
    }
}

}  // namespace toile::studio
