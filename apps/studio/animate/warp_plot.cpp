#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>

#include "animate/clips.h"
#include "editor/strings.h"
#include "toile/motion/time_warp.h"
#include "widgets/controls.h"
#include "widgets/key_capture.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// The chosen strip's warp: the scene's time across, and the time that is played up.
class WarpPlot final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::WarpPlot)

public:
    WarpPlot(Editor& editor, StripChoice& choice) : editor_(editor), choice_(choice) {
        setAccessibleName(tr("Time warp curve"));
        setToolTip(plain_tooltip(tr("Steeper is faster. Drag to bend the curve; double-click a point to remove it")));
        setFixedHeight(120);
        setCursor(Qt::CrossCursor);
        editor_.watch(this, [this] { update(); });
        editor_.time_changed.listen(this, [this] { update(); });
        choice_.changed.listen(this, [this] { update(); });
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const auto timed = choice_.timed();
        if (!timed) {
            return;
        }
        extent_ = keys_ ? extent_ : extent_of(*timed);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme().border);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
        painter.setPen(QPen(theme().border, 1, Qt::DashLine));
        painter.drawLine(place_of({0, 0}), place_of(extent_));
        painter.setPen(theme().muted);
        painter.drawText(plot(), Qt::AlignTop | Qt::AlignLeft, tr("Played"));
        painter.drawText(plot(), Qt::AlignBottom | Qt::AlignRight, tr("Scene time"));
        const double now = place_of({editor_.time().value_or(0) - timed->strip.start, 0}).x();
        painter.fillRect(QRectF(now, 1, 1, height() - 2), theme().accent);
        QPolygonF curve;
        for (int step = 0; step <= 100; ++step) {
            const double seen = extent_.first * step / 100;
            curve << place_of({seen, warped(timed->strip.warp, seen)});
        }
        painter.setPen(QPen(theme().text, 1.5));
        painter.drawPolyline(curve);
        painter.setBrush(theme().accent);
        for (const WarpPoint& point : points_of(*timed)) {
            painter.drawEllipse(place_of(point), 3.5, 3.5);
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        const auto timed = choice_.timed();
        if (!timed || event->button() != Qt::LeftButton) {
            return;
        }
        extent_ = extent_of(*timed);
        points_ = points_of(*timed);
        step_ = tr("Warp %1").arg(to_qt(timed->strip.name));
        const auto apart = [&](const WarpPoint& point) {
            return (place_of(point) - event->position()).manhattanLength();
        };
        auto held = std::ranges::min_element(points_, {}, apart);
        const bool on_point = apart(*held) < 10;
        if (on_point && held != points_.begin() && event->type() == QEvent::MouseButtonDblClick) {
            points_.erase(held);
            editor_.apply(call(), step_);
            return;
        }
        if (!on_point) {
            const double seen = std::max(point_at(event->position()).first, gap());
            held = points_.insert(std::ranges::upper_bound(points_, WarpPoint(seen, 0)), {seen, 0});
        }
        held_ = held - points_.begin();
        if (held_ > 0) {
            keys_.emplace([this](int key) {
                if (key == Qt::Key_Escape) {
                    held_ = 0;
                    editor_.cancel();
                }
            });
        }
        if (!on_point) {
            mouseMoveEvent(event);
        }
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }

    /// A point stays between its neighbours, so that time never runs backwards.
    void mouseMoveEvent(QMouseEvent* event) override {
        if (held_ == 0 || !keys_) {
            return;
        }
        const WarpPoint wanted = point_at(event->position());
        const WarpPoint& before = points_[held_ - 1];
        const WarpPoint after =
            held_ + 1 < points_.size() ? points_[held_ + 1] : WarpPoint(10 * extent_.first, extent_.second);
        const double room = std::min(gap(), (after.first - before.first) / 2);
        points_[held_] = {std::max(std::min(wanted.first, after.first - room), before.first + room),
                          std::max(std::min(wanted.second, after.second), before.second)};
        editor_.preview(call());
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        if (keys_ && event->button() == Qt::LeftButton) {
            keys_.reset();
            editor_.commit(step_);
            update();
        }
    }

private:
    static WarpPoint extent_of(const TimedStrip& timed) {
        return {std::max(timed.end - timed.strip.start, 0.01),
                std::max((timed.last - timed.first) / timed.strip.speed, 0.01)};
    }

    /// Its ends are among them, so that bending the curve leaves the strip as long as it was.
    static std::vector<WarpPoint> points_of(const TimedStrip& timed) {
        const WarpPoint end = extent_of(timed);
        std::vector<WarpPoint> points{{0, 0}};
        for (const Key& key : timed.strip.warp.keys) {
            if (key.time > 1e-3 && key.time < end.first - 1e-3) {
                points.emplace_back(key.time, key.value);
            }
        }
        points.push_back(end);
        return points;
    }

    [[nodiscard]] Call call() const {
        Value::List points;
        for (const auto& [seen, played] : points_) {
            points.emplace_back(Value::List{seen, played});
        }
        return choice_.call("set_strip", {{"warp", std::move(points)}});
    }

    [[nodiscard]] double gap() const { return extent_.first / 100; }
    [[nodiscard]] QRectF plot() const { return QRectF(rect()).adjusted(8, 8, -8, -8); }
    [[nodiscard]] QPointF place_of(const WarpPoint& point) const {
        return plot().bottomLeft() +
               QPointF(point.first / extent_.first * plot().width(), -point.second / extent_.second * plot().height());
    }
    [[nodiscard]] WarpPoint point_at(const QPointF& place) const {
        const QPointF from = place - plot().bottomLeft();
        return {from.x() / plot().width() * extent_.first, -from.y() / plot().height() * extent_.second};
    }

    Editor& editor_;
    StripChoice& choice_;
    WarpPoint extent_{1, 1};
    std::vector<WarpPoint> points_;
    std::size_t held_ = 0;  ///< the first cannot be
    QString step_;
    std::optional<KeyCapture> keys_;
};

}  // namespace

QWidget* make_warp_plot(Editor& editor, StripChoice& choice) {
    auto* both = new QWidget;
    auto* column = new QVBoxLayout(both);
    column->setContentsMargins({});
    column->addWidget(new WarpPlot(editor, choice));
    column->addWidget(make_button(QObject::tr("Remove the warp"), [&editor, &choice] {
        editor.apply(choice.call("set_strip", {{"warp", Value::List{}}}), QObject::tr("Remove the warp"));
    }));
    return both;
}

}  // namespace toile::studio
