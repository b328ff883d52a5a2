#include "canvases/parts.h"
#include "canvases/selected_strokes.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

/// A loop, a straight drag that stands for the rectangle between its ends, or a click.
class Lasso final : public Trace {
public:
    Lasso(SelectedStrokes& selected, Viewport& viewport, const Pointer& start, std::shared_ptr<View> view,
          std::vector<Vec2>& loop)
        : selected_(selected), viewport_(viewport), start_(start), view_(std::move(view)), loop_(loop) {
        loop_.clear();
    }
    ~Lasso() override { viewport_.repaint_marks(); }

    void follow(const Pointer& pointer) override {
        if (!path_.empty() && (pointer.pixel - path_.back()).norm() < 2) {
            return;
        }
        path_.push_back(pointer.pixel);
        const Vec2& from = path_.front();
        const Vec2& to = path_.back();
        const Vec2 across = Vec2(from.y() - to.y(), to.x() - from.x()).normalized();
        const float leeway = 4 + 0.12F * (to - from).norm();
        moved_ = moved_ || (to - from).norm() > 6;
        if (std::ranges::all_of(path_, [&](const Vec2& at) { return std::abs(across.dot(at - from)) < leeway; }) &&
            (to - from).norm() > 6) {
            loop_ = {from, {to.x(), from.y()}, to, {from.x(), to.y()}};
        } else if (moved_) {
            loop_ = path_;
        }
        viewport_.repaint_marks();
    }

    void finish() override { moved_ ? selected_.lasso(start_.view, loop_, start_.shift) : selected_.click(start_); }

    [[nodiscard]] QString hint() const override {
        return QObject::tr("Draw a loop round the strokes, or drag straight for a rectangle");
    }

private:
    SelectedStrokes& selected_;
    Viewport& viewport_;
    Pointer start_;
    std::shared_ptr<View> view_;  ///< tells the tool that the loop is still to be shown, and where
    std::vector<Vec2>& loop_;
    std::vector<Vec2> path_;
    bool moved_ = false;
};

class SelectTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::SelectTool)

public:
    SelectTool(Easel& easel, SelectedStrokes& selected) : easel_(easel), desk_(easel.desk), selected_(selected) {
        selected.changed.listen(this, [this] { easel_.studio.input.hint_changed.send(); });
    }

    [[nodiscard]] QString hint() const override {
        if (desk_.selected().empty()) {
            return tr("Click a stroke, or draw a loop round some; Shift adds");
        }
        const auto count = static_cast<int>(desk_.selected().size());
        return (count == 1 ? tr("1 stroke") : tr("%L1 strokes").arg(count)) + "  ·  " +
               tr("Drag the box to move, a square to scale, the dot to turn");
    }

    QWidget* make_options() override { return make_style_bar(easel_, selected_); }

    void set_active(bool active) override {
        if (!active) {
            desk_.select({});
        }
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        const auto box = pointer ? selected_.box(pointer->view.camera) : std::nullopt;
        grip_ = box ? box->grip_at(*pointer) : std::nullopt;
        if (grip_ && grip_->use == BoxGrip::Use::move && pointer->shift) {
            grip_.reset();
        }
        if (!grip_) {
            return Qt::ArrowCursor;
        }
        return grip_->use == BoxGrip::Use::move ? Qt::SizeAllCursor : Qt::PointingHandCursor;
    }

    std::unique_ptr<Trace> press(const Pointer& pointer, bool /*by_pen*/) override {
        hover(pointer);
        if (grip_) {
            return nullptr;
        }
        auto view = std::make_shared<View>(pointer.view);
        looping_ = view;
        return std::make_unique<Lasso>(selected_, easel_.studio.viewport, pointer, std::move(view), loop_);
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        if (!grip_) {
            return std::nullopt;
        }
        auto box = std::make_shared<StrokeBox>(*selected_.box(start.view.camera));
        dragged_ = box;
        const float step = easel_.snap_step(start.view, box->world_from_canvas * box->canvas_from_box.translation());
        auto gesture =
            box_gesture(easel_.timed(selected_.call("transform_strokes")), std::move(box), *grip_, step, start);
        if (!gesture) {
            easel_.studio.editor.tell(Message::Level::note, tr("The canvas is seen from its edge: press 2 to face it"));
            return std::nullopt;
        }
        switch (grip_->use) {
            case BoxGrip::Use::move:
                return Drag{std::move(gesture), tr("Move strokes"), tr("X or Y holds it to an axis  ·  Ctrl snaps")};
            case BoxGrip::Use::turn:
                return Drag{std::move(gesture), tr("Turn strokes"), tr("Ctrl snaps to 15°")};
            case BoxGrip::Use::scale:
                break;
        }
        return Drag{std::move(gesture), tr("Scale strokes"), tr("Shift scales from the middle  ·  Ctrl snaps")};
    }

    bool click(const Pointer& pointer) override {
        if (!grip_ || grip_->use == BoxGrip::Use::move) {
            selected_.click(pointer);
        }
        return true;
    }

    [[nodiscard]] bool claims(int key) const override { return key == Qt::Key_Delete; }

    bool key(int key) override {
        const bool any = !desk_.selected().empty();
        if (key == Qt::Key_Escape && any) {
            desk_.select({});
            return true;
        }
        // With nothing selected, Delete must not pass on to the canvas.
        if ((key == Qt::Key_Delete || key == Qt::Key_Backspace) && (any || easel_.studio.viewport.hasFocus())) {
            easel_.trigger("delete_strokes");
            return true;
        }
        return false;
    }

    void paint(QPainter& painter, const View& view) override {
        // They would hide the colour or the width that is being tried.
        if (!easel_.studio.editor.document().has_draft()) {
            selected_.paint_marked(painter, view);
        }
        const auto held = dragged_.lock();
        if (const auto box = held ? std::optional(*held) : selected_.box(view.camera)) {
            paint_box(painter, view, *box);
        }
        if (const auto looping = looping_.lock(); looping && *looping == view) {
            paint_loop(painter);
        }
    }

private:
    void paint_box(QPainter& painter, const View& view, const StrokeBox& box) const {
        const QColor blue = axis_colour(2);
        const Polyline outline = box.outline(view);
        paint_line(painter, view, outline, blue, 1);
        for (const auto& [grip, pixel] : box.marks(view)) {
            const QColor fill = grip == grip_ ? active_colour() : QColor(Qt::white);
            const auto top = view.pixel_of((outline.points[2] + outline.points[3]) / 2);
            painter.setPen(QPen(blue, 1.4));
            painter.setBrush(fill);
            if (grip.use == BoxGrip::Use::turn && top) {
                painter.drawLine(to_point(*top), to_point(pixel));
                painter.drawEllipse(to_point(pixel), 5, 5);
            } else {
                painter.drawRect(QRectF(to_point(pixel) - QPointF(4, 4), QSizeF(8, 8)));
            }
        }
    }

    void paint_loop(QPainter& painter) const {
        QPolygonF polygon;
        std::ranges::transform(loop_, std::back_inserter(polygon), to_point);
        QColor wash = axis_colour(2);
        painter.setPen(QPen(wash, 1, Qt::DashLine));
        wash.setAlpha(36);
        painter.setBrush(wash);
        painter.drawPolygon(polygon);
    }

    Easel& easel_;
    Desk& desk_;
    SelectedStrokes& selected_;
    std::optional<BoxGrip> grip_;
    std::weak_ptr<StrokeBox> dragged_;
    std::weak_ptr<View> looping_;
    std::vector<Vec2> loop_;
};

class PullTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PullTool)

public:
    PullTool(Easel& easel, SelectedStrokes& selected) : easel_(easel), selected_(selected) {}

    [[nodiscard]] QString hint() const override { return tr("Drag from a stroke to pull a curved canvas out of it"); }

    Qt::CursorShape hover(const std::optional<Pointer>& /*pointer*/) override { return Qt::CrossCursor; }

    std::optional<Drag> drag(const Pointer& start) override {
        const auto stroke = selected_.find(start, true);
        if (!stroke) {
            return std::nullopt;
        }
        const sketch::Support support = *easel_.desk.support(start.view.camera);
        const auto spot = sketch::spot_under(support, start.view, start.pixel);
        const Vec3 grip = support.world_from_canvas *
                          sketch::position_on(support.facets.get(), spot.value_or(stroke->points.front().spot));
        auto outline = std::make_shared<PullOutline>();
        outline_ = outline;
        pane_ = start.view;
        const auto finish = [this](const Call& call) {
            easel_.add(easel_.timed(call), tr("Pull out a canvas"));
            easel_.studio.viewport.repaint_marks();
        };
        return Drag{.gesture = pull_gesture(easel_.desk.canvas(), *stroke, support, grip,
                                            easel_.snap_step(start.view, grip), std::move(outline), start),
                    .step = tr("Pull out"),
                    .hint = tr("Shift pulls across the picture  ·  X, Y or Z holds it to an axis  ·  Ctrl snaps"),
                    .finish = finish};
    }

    bool click(const Pointer& /*pointer*/) override {
        easel_.studio.editor.tell(Message::Level::note, hint());
        return true;
    }

    void paint(QPainter& painter, const View& view) override {
        const auto outline = outline_.lock();
        if (!outline) {
            return;
        }
        const bool refused = !outline->refusal.empty();
        for (const Polyline& line : outline->lines) {
            paint_line(painter, view, line, refused ? axis_colour(0) : axis_colour(2), line.width);
        }
        if (refused && view == pane_) {
            paint_label(painter, view, {12, 22}, capitalised(to_qt(outline->refusal)), {}, true);
        }
    }

private:
    Easel& easel_;
    SelectedStrokes& selected_;
    std::weak_ptr<PullOutline> outline_;
    View pane_;
};

}  // namespace

std::unique_ptr<Tool> make_select_tool(Easel& easel, SelectedStrokes& selected) {
    return std::make_unique<SelectTool>(easel, selected);
}

std::unique_ptr<Tool> make_pull_canvas_tool(Easel& easel, SelectedStrokes& selected) {
    return std::make_unique<PullTool>(easel, selected);
}

}  // namespace toile::studio
