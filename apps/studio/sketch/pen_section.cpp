#include <QComboBox>
#include <QMouseEvent>
#include <QPushButton>

#include "sketch/pad.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// The pressure curve, with points to drag.
class CurveEditor final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::CurveEditor)

public:
    explicit CurveEditor(Kit& kit) : kit_(kit) {
        setAccessibleName(tr("Pressure curve"));
        setToolTip(
            plain_tooltip(tr("From how hard you press, to the right, to what the brush gets, upwards. Drag a "
                             "point up for a light hand.")));
        setFixedHeight(120);
        setCursor(Qt::CrossCursor);
    }

    void set_curve(const PressureCurve& curve) {
        kit_.set_curve(curve);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        constexpr int steps = 60;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme().border);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        painter.drawLine(place_of({0, 0}), place_of({1, 1}));
        QPolygonF line;
        for (int step = 0; step <= steps; ++step) {
            const float pressure = static_cast<float>(step) / steps;
            line.append(place_of({pressure, kit_.curve()(pressure)}));
        }
        painter.setPen(QPen(theme().accent, 1.5));
        painter.drawPolyline(line);
        for (const Vec2& point : kit_.curve().points) {
            painter.drawEllipse(place_of(point), 4, 4);
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        const auto& points = kit_.curve().points;
        const auto away = [&](const Vec2& point) { return QLineF(place_of(point), event->position()).length(); };
        held_ = std::ranges::min_element(points, {}, away) - points.begin();
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const QPointF at = event->position() - plot().bottomLeft();
        PressureCurve curve = kit_.curve();
        curve.move(held_, Vec2(at.x() / plot().width(), -at.y() / plot().height()));
        set_curve(curve);
    }

private:
    [[nodiscard]] QRectF plot() const { return QRectF(rect()).adjusted(8, 8, -8, -8); }
    [[nodiscard]] QPointF place_of(const Vec2& point) const {
        return plot().bottomLeft() + QPointF(point.x() * plot().width(), -point.y() * plot().height());
    }

    Kit& kit_;
    std::size_t held_ = 0;
};

}  // namespace

QWidget* make_pen_section(Kit& kit) {
    auto* section = new Section("sketch_pen", QObject::tr("Pen"), false);
    auto* editor = new CurveEditor(kit);
    const auto preset = [editor](const QString& name, float low, float high) {
        return make_button(
            name, [=] { editor->set_curve({{Vec2(0, 0), Vec2(1.0F / 3, low), Vec2(2.0F / 3, high), Vec2(1, 1)}}); });
    };
    section->content().addWidget(editor);
    section->content().addWidget(
        make_row({preset(QObject::tr("Soft"), 0.56F, 0.84F), preset(QObject::tr("Even"), 1.0F / 3, 2.0F / 3),
                  preset(QObject::tr("Firm"), 0.15F, 0.48F)}));

    const QStringList jobs{QObject::tr("Erase"),         QObject::tr("Pick a colour"), QObject::tr("Straight line"),
                           QObject::tr("Pan"),           QObject::tr("Orbit"),         QObject::tr("Zoom"),
                           QObject::tr("Turn the view"), QObject::tr("Walk"),          QObject::tr("Draw")};
    for (const auto& [part, name] : {std::pair(PenPart::lower_button, QObject::tr("Lower button")),
                                     std::pair(PenPart::upper_button, QObject::tr("Upper button")),
                                     std::pair(PenPart::eraser, QObject::tr("Eraser end"))}) {
        QComboBox* list = make_choice_list(
            name, jobs, [&kit, which = part](int job) { kit.set_job(which, static_cast<PenJob>(job)); });
        list->setCurrentIndex(static_cast<int>(kit.job_of(part)));
        add_row(section->content(), name, list);
    }
    return section;
}

}  // namespace toile::studio
