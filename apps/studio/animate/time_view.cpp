#include "animate/time_view.h"

#include <QScrollBar>
#include <QTabWidget>
#include <numeric>

#include "toile/motion/channel.h"
#include "toile/scene/evaluate.h"

namespace toile::studio {
namespace {

constexpr auto axis_name = "time_axis";
constexpr int scroll_bar_width = 10;
constexpr int sound_height = 26;
constexpr double least_seconds_fitted = 4;

double end_of(Editor& editor) {
    double end = 0;
    editor.attempt([&] { end = duration(editor.scene()); });
    return end;
}

}  // namespace

TimeAxis::TimeAxis(Editor& editor) : QObject(&editor), editor_(editor) {
    setObjectName(axis_name);
    editor.document_replaced.listen(this, [this] { fit(); });
    // It only widens, so that keys do not slide from under the pointer at each edit.
    const auto keep_up = [this] {
        if (fits_ && editor_.animating() && !editor_.document().has_draft() && end_of(editor_) > to_) {
            fit();
        }
    };
    editor.scene_changed.listen(this, keep_up);
    editor.mode_changed.listen(this, keep_up);
    fit();
}

TimeAxis& TimeAxis::of(Editor& editor) {
    auto* found = editor.findChild<QObject*>(axis_name, Qt::FindDirectChildrenOnly);
    return found == nullptr ? *new TimeAxis(editor) : *static_cast<TimeAxis*>(found);
}

void TimeAxis::show(double from, double to) {
    const double span = std::clamp(to - from, 0.02, latest_key);
    from_ = std::clamp(std::midpoint(from, to), -latest_key, latest_key) - span / 2;
    to_ = from_ + span;
    fits_ = false;
    changed.send();
}

void TimeAxis::frame(double from, double to) {
    const double margin = std::max(0.04 * (to - from), to - from < 0.1 ? 0.5 : 0);
    show(from - margin, to + margin);
}

void TimeAxis::fit() {
    frame(0, std::max(end_of(editor_), editor_.scene().settings.length > 0 ? 0 : least_seconds_fitted));
    fits_ = true;
}

void TimeAxis::reveal(double time) {
    const double span = to_ - from_;
    if (fits_ && time > to_) {
        frame(0, time);
        fits_ = true;
    } else if (time < from_ || time > to_) {
        const double from = std::max(time - span / 2, -0.04 * span);
        show(from, from + span);
    }
}

TimeView::TimeView(const Studio& studio, const QString& name, QString hint)
    : studio_(studio),
      axis_(TimeAxis::of(studio.editor)),
      hint_(std::move(hint)),
      scroll_bar_(new QScrollBar(Qt::Vertical, this)) {
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::PreventContextMenu);
    scroll_bar_->setAccessibleName(tr("%1: rows").arg(name));
    scroll_bar_->setSingleStep(row_height);
    connect(scroll_bar_, &QScrollBar::valueChanged, this, [this] { update(); });
    editor().watch(this, [this] { show_scene(); });
    editor().time_changed.listen(this, [this] { move_playhead(); });
    axis_.changed.listen(this, [this] { update(); });
    add_command({.text = tr("Frame all"), .keys = "Home", .run = [this] { frame_all(); }, .maya_keys = "A; Home"});
}

double TimeView::x_of(double time) const {
    return gutter_width + (time - axis_.from()) / (axis_.to() - axis_.from()) * area().width();
}

double TimeView::time_at(double x) const {
    return std::lerp(axis_.from(), axis_.to(), (x - gutter_width) / area().width());
}

double TimeView::snapped(double time) const {
    return std::round(time * frame_rate()) / frame_rate();
}

int TimeView::ruler_height() const {
    return fontMetrics().height() + 5;
}

QRect TimeView::area() const {
    const int top = ruler_height() + (editor().scene().settings.markers.empty() ? 0 : row_height);
    return {gutter_width, top, std::max(width() - gutter_width - scroll_bar_width, 1),
            std::max(height() - top - (has_sound_ ? sound_height : 0), 1)};
}

QRect TimeView::gutter() const {
    return {0, area().top(), gutter_width, area().height()};
}

QRect TimeView::row_rect(int row) const {
    return {0, area().top() + row * row_height - scroll_bar_->value(), area().right() + 1, row_height};
}

int TimeView::row_at(double y) const {
    return static_cast<int>(std::floor((y - row_rect(0).top()) / row_height));
}

std::optional<std::size_t> TimeView::marker_at(const QPointF& at) const {
    const std::vector<Marker>& markers = editor().scene().settings.markers;
    const auto distance = [&](const Marker& marker) { return std::abs(x_of(marker.time) - at.x()); };
    const auto nearest = std::ranges::min_element(markers, {}, distance);
    const bool hit = nearest != markers.end() && distance(*nearest) < 8 && at.x() >= gutter_width &&
                     at.y() >= ruler_height() && at.y() < area().top();
    return hit ? std::optional<std::size_t>(nearest - markers.begin()) : std::nullopt;
}

void TimeView::frame_all() {
    axis_.fit();
}

void TimeView::pan_down(double pixels) {
    scroll_bar_->setValue(scroll_bar_->value() - qRound(pixels));
}

void TimeView::set_row_count(int count) {
    row_count_ = count;
    fit_scroll_bar();
}

void TimeView::scroll_to_row(int row) {
    const int top = row * row_height;
    scroll_bar_->setValue(std::min(std::max(scroll_bar_->value(), top + row_height - area().height()), top));
}

void TimeView::fit_scroll_bar() {
    const QRect room = area();
    scroll_bar_->setGeometry(room.right() + 1, room.top(), scroll_bar_width, room.height());
    scroll_bar_->setMaximum(std::max(row_count_ * row_height - room.height(), 0));
    scroll_bar_->setPageStep(room.height());
    scroll_bar_->setVisible(scroll_bar_->maximum() > 0);
}

void TimeView::set_bar(QWidget* bar) {
    bar_ = bar;
    bar->setParent(this);
    bar->hide();
}

void TimeView::show_bar() {
    for (QWidget* above = parentWidget(); above != nullptr && bar_; above = above->parentWidget()) {
        if (auto* tabs = qobject_cast<QTabWidget*>(above)) {
            tabs->setCornerWidget(bar_);
            bar_->show();
            return;
        }
    }
}

void TimeView::show_scene() {
    if (isVisible()) {
        end_ = editor().document().has_draft() ? end_ : end_of(editor());
        has_sound_ = std::ranges::count(editor().scene().objects(), "sound", &Object::kind) > 0;
        fit_scroll_bar();
        update();
    }
}

void TimeView::move_playhead() {
    if (!isVisible()) {
        return;
    }
    if (!dragging()) {
        axis_.reveal(now());
    }
    for (const double time : {std::exchange(painted_time_, now()), now()}) {
        const int x = qRound(std::clamp<double>(x_of(time), -100, width() + 100));
        update(x - 40, 0, 80, height());
    }
}

}  // namespace toile::studio
