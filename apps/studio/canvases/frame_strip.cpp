#include <QMouseEvent>
#include <QWheelEvent>

#include "canvases/flipbook.h"
#include "widgets/controls.h"
#include "widgets/key_capture.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr int cell = 14;

class FrameStrip final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::FrameStrip)

public:
    FrameStrip(Easel& easel, Flipbook& flipbook)
        : editor_(easel.studio.editor), desk_(easel.desk), flipbook_(flipbook) {
        setObjectName("frame_strip");
        setAccessibleName(tr("Drawings by frame"));
        with_tip(this, tr("Click a frame to go there. Drag a drawing to move it, or its end to set how long it is "
                          "held. The wheel scrolls."));
        setFixedHeight(numbers_height() + 28);
        setMouseTracking(true);
        for (Signal<>* signal : {&editor_.scene_changed, &editor_.time_changed, &desk_.changed}) {
            signal->listen(this, [this] { follow(); });
        }
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { follow(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(rect(), 5, 5);
        QFont small = font();
        small.setPointSizeF(0.8 * small.pointSizeF());
        painter.setFont(small);
        const double top = numbers_height();
        for (int frame = first_; frame <= first_ + count(); ++frame) {
            painter.fillRect(QRectF(x_of(frame), top, 1, height() - top - 3), theme().raised);
            if (frame % 4 == 0) {
                painter.setPen(theme().muted);
                painter.drawText(QRectF(x_of(frame) + 2, 0, 4 * cell, top), Qt::AlignVCenter, QString::number(frame));
            }
        }
        for (std::size_t index = 0; index < cels().size(); ++index) {
            const sketch::Cel& cel = cels()[index];
            const double left = std::max(x_of(cel.frame), -cell) + 1.5;
            const double right = std::min(x_of(end_of(index)), width() + cell) - 0.5;
            if (right < 0 || left > width()) {
                continue;
            }
            const bool current = desk_.cel() == index;
            painter.setPen(current ? theme().accent : theme().border);
            painter.setBrush(current ? theme().tint : theme().raised);
            painter.drawRoundedRect(QRectF(QPointF(left, top + 1.5), QPointF(right, height() - 4.5)), 3, 3);
            painter.setPen(theme().text);
            painter.setBrush(cel.strokes.chunks.empty() ? QBrush() : theme().text);
            painter.drawEllipse(QPointF(x_of(cel.frame) + cell / 2.0 + 0.5, (top + height() - 3) / 2), 2.5, 2.5);
        }
        painter.fillRect(QRectF(x_of(desk_.frame_number()) + 1, top - 2, cell - 1, 3), theme().accent);
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() != Qt::LeftButton) {
            return;
        }
        const int frame = frame_at(event->position().x());
        const auto end = end_at(event->position());
        const sketch::Layer* layer = flipbook_.layer_of(sketch::LayerKind::frames);
        const auto cel = end || event->position().y() < numbers_height() ? end : cel_at(*layer, frame);
        if (cel) {
            held_ = Held{*cel, cels()[*cel].frame, frame, end.has_value()};
            keys_.emplace([this](int key) {
                if (key == Qt::Key_Escape) {
                    held_->cancelled = true;
                    editor_.cancel();
                }
            });
        }
        if (!end) {
            flipbook_.go_to_frame(frame);
        }
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const double x = event->position().x();
        if (!event->buttons().testFlag(Qt::LeftButton)) {
            setCursor(end_at(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
        } else if (!held_) {
            flipbook_.go_to_frame(frame_at(x));
        } else if (!held_->cancelled) {
            drag_to(held_->by_end ? frame_at(x + cell / 2.0) : frame_at(x));
        }
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        if (held_ && event->button() == Qt::LeftButton) {
            const Held held = *std::exchange(held_, std::nullopt);
            const bool moved = editor_.document().has_draft();
            keys_.reset();
            editor_.commit(held.by_end ? tr("Hold a drawing") : tr("Move a drawing"));
            if (!held.cancelled && (!held.by_end || !moved)) {
                flipbook_.go_to_frame(frame_at(event->position().x()));
            }
        }
    }

    void wheelEvent(QWheelEvent* event) override {
        wheel_ -= event->angleDelta().x() + event->angleDelta().y();
        first_ = std::max(first_ + wheel_ / 30, 0);
        wheel_ %= 30;
        update();
    }

private:
    struct Held {
        std::size_t cel = 0;
        int begins = 0;
        int pressed_at = 0;
        bool by_end = false;
        bool cancelled = false;
    };

    [[nodiscard]] int numbers_height() const { return fontMetrics().height(); }
    [[nodiscard]] int count() const { return std::max((width() - 6) / cell, 1); }
    [[nodiscard]] int x_of(int frame) const { return 3 + (frame - first_) * cell; }
    [[nodiscard]] int frame_at(double x) const {
        return std::max(first_ + static_cast<int>(std::floor((x - 3) / cell)), 0);
    }

    [[nodiscard]] std::span<const sketch::Cel> cels() const {
        const sketch::Layer* layer = flipbook_.layer_of(sketch::LayerKind::frames);
        return layer == nullptr ? std::span<const sketch::Cel>() : layer->cels;
    }

    /// The frame after a drawing's last. The last drawing, if it has no hold, ends at the playhead.
    [[nodiscard]] int end_of(std::size_t index) const {
        const sketch::Cel& cel = cels()[index];
        if (index + 1 == cels().size()) {
            return cel.hold > 0 ? cel.frame + cel.hold : std::max(cel.frame, desk_.frame_number()) + 1;
        }
        const int next = cels()[index + 1].frame;
        return cel.hold > 0 ? std::min(cel.frame + cel.hold, next) : next;
    }

    [[nodiscard]] std::optional<std::size_t> end_at(const QPointF& at) const {
        for (std::size_t index = 0; index < cels().size() && at.y() >= numbers_height(); ++index) {
            if (std::abs(at.x() - x_of(end_of(index)) + 1) <= 3) {
                return index;
            }
        }
        return std::nullopt;
    }

    void drag_to(int frame) {
        editor_.cancel();
        Call call = desk_.canvas_call("set_cel", {{"layer", desk_.layer()}, {"cel", held_->cel}});
        const int to = std::max(held_->begins + frame - held_->pressed_at, 0);
        if (held_->by_end && frame != end_of(held_->cel)) {
            call.parameters["hold"] = std::max(frame - held_->begins, 1);
        } else if (!held_->by_end && std::ranges::count(cels(), to, &sketch::Cel::frame) == 0) {
            call.parameters["frame"] = to;
        } else {
            return;
        }
        editor_.preview(call);
    }

    /// Keeps the playhead in sight.
    void follow() {
        if (!isVisible()) {
            return;
        }
        const int now = desk_.frame_number();
        if (!held_ && std::exchange(followed_, now) != now) {
            first_ = std::max(std::clamp(first_, std::min(now - count() + 3, now - 1), now - 1), 0);
        }
        update();
    }

    Editor& editor_;
    Desk& desk_;
    Flipbook& flipbook_;
    int first_ = 0;
    int followed_ = 0;
    int wheel_ = 0;
    std::optional<Held> held_;
    std::optional<KeyCapture> keys_;
};

}  // namespace

QWidget* make_frame_strip(Easel& easel, Flipbook& flipbook) {
    return new FrameStrip(easel, flipbook);
}

}  // namespace toile::studio
