#include "animate/key_view.h"

#include <QMouseEvent>
#include <QPainter>

#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr int indent = 11;

int label_left(const KeyRow& row) {
    return 20 + indent * row.depth;
}

KeyTimes combined(KeyTimes kept, const KeyTimes& others, bool removes) {
    const auto earlier = [](double a, double b) { return a < b - same_moment; };
    for (const auto& [id, times] : others) {
        std::vector<double> result;
        if (removes) {
            std::ranges::set_difference(kept[id], times, std::back_inserter(result), earlier);
        } else {
            std::ranges::set_union(kept[id], times, std::back_inserter(result), earlier);
        }
        kept[id] = std::move(result);
    }
    std::erase_if(kept, [](const auto& entry) { return entry.second.empty(); });
    return kept;
}

}  // namespace

QColor selected_key_colour() {
    return theme().field.lightness() > 128 ? QColor(0xf0, 0x8c, 0x00) : theme().accent;
}

KeyView::KeyView(const Studio& studio, const QString& name, QString hint)
    : TimeView(studio, name, std::move(hint)), selection_(KeySelection::of(studio.editor)) {
    add_selecting_commands();
    add_editing_commands();
    add_curve_commands();
    make_bar();
    bar_wanted_.setSingleShot(true);
    connect(&bar_wanted_, &QTimer::timeout, this, [this] { show_selected(); });
    editor().watch(this, [this] { outdate(); });
    selection_.changed.listen(this, [this] { outdate(); });
    editor().selection_changed.listen(this, [this] {
        // Once a derived view has heard of it too.
        if (!selecting_) {
            QTimer::singleShot(0, this, [this] { reveal_joint(); });
        }
    });
}

void KeyView::outdate() {
    outdated_ = true;
    if (isVisible()) {
        bar_wanted_.start();
        update();
    }
}

void KeyView::showEvent(QShowEvent* /*event*/) {
    outdate();
    QTimer::singleShot(0, this, [this] { reveal_joint(); });
}

const KeyRows& KeyView::model() {
    if (std::exchange(outdated_, false)) {
        list(rows_);
        for (KeyCurve& curve : rows_.curves) {
            if (const auto times = selection_.times().find(curve.id);
                curve.shown && times != selection_.times().end()) {
                curve.select(times->second);
            }
        }
    }
    return rows_;
}

std::optional<int> KeyView::row_called(const QString& label) {
    const std::vector<KeyRow>& rows = model().rows;
    const auto found = std::ranges::find(rows, label, &KeyRow::label);
    return found == rows.end() ? std::nullopt : std::optional(static_cast<int>(found - rows.begin()));
}

void KeyView::reveal_joint() {
    const Selection& selected = editor().selection();
    if (!isVisible() || selected.object == 0) {
        return;
    }
    if (!selected.joint.empty()) {
        rows_.unfold_to(selected);
        outdate();
    }
    const std::vector<KeyRow>& rows = model().rows;
    set_row_count(static_cast<int>(rows.size()));
    if (const auto row = std::ranges::find(rows, selected, &KeyRow::stands_for); row != rows.end()) {
        scroll_to_row(static_cast<int>(row - rows.begin()));
    }
}

KeyView::Extent KeyView::extent() {
    Extent extent;
    const double rate = frame_rate();
    for (const KeyCurve& curve : model().curves) {
        if (curve.selected.empty()) {
            continue;
        }
        extent.count += curve.selected.size();
        extent.first = std::min(extent.first, curve.keys()[curve.selected.front()].time);
        extent.last = std::max(extent.last, curve.keys()[curve.selected.back()].time);
        extent.has_curves = extent.has_curves || !curve.of_parent();
        extent.on_frames = extent.on_frames && std::ranges::all_of(curve.selected, [&](std::size_t k) {
                               return std::abs(std::remainder(curve.keys()[k].time, 1 / rate)) < same_moment;
                           });
    }
    return extent;
}

KeyTimes KeyView::selected_times() {
    KeyTimes times;
    for (const KeyCurve& curve : model().curves) {
        if (!curve.selected.empty()) {
            std::vector<double>& list = times[curve.id];
            list.resize(curve.selected.size());
            std::ranges::transform(curve.selected, list.begin(), [&](std::size_t k) { return curve.keys()[k].time; });
        }
    }
    return times;
}

KeyTimes KeyView::all_keys_of(std::span<const KeyCurve> curves) {
    KeyTimes times;
    for (const KeyCurve& curve : curves) {
        if (curve.shown) {
            std::vector<double>& list = times[curve.id];
            list.resize(curve.keys().size());
            std::ranges::transform(curve.keys(), list.begin(), &Key::time);
        }
    }
    return times;
}

Value KeyView::choice() {
    Value::List items;
    for (const KeyCurve& curve : model().curves) {
        const std::vector<std::size_t>& selected = curve.selected;
        Value::List times;
        for (std::size_t first = 0, last = 0; first < selected.size(); first = ++last) {
            while (last + 1 < selected.size() && selected[last + 1] == selected[last] + 1) {
                ++last;
            }
            const double from = curve.keys()[selected[first]].time;
            times.push_back(last == first ? Value(from) : Value(Value::List{from, curve.keys()[selected[last]].time}));
        }
        if (!times.empty()) {
            items.emplace_back(Value::Record{
                {"object", curve.id.object}, {"path", curve.id.path}, {"channel", curve.id.channel}})["times"] =
                std::move(times);
        }
    }
    return items;
}

void KeyView::select(const KeyTimes& keys, Qt::KeyboardModifiers how) {
    const bool removes = how.testFlag(Qt::ControlModifier);
    selection_.set(removes || how.testFlag(Qt::ShiftModifier) ? combined(selected_times(), keys, removes) : keys);
}

void KeyView::frame_selected() {
    const Extent selected = extent();
    selected.count == 0 ? frame_all() : axis().frame(selected.first, selected.last);
}

void KeyView::paint_gutter(QPainter& painter) {
    const std::vector<KeyRow>& rows = model().rows;
    const int end = std::min(row_at(gutter().bottom()) + 1, static_cast<int>(rows.size()));
    for (int index = std::max(row_at(gutter().top()), 0); index < end; ++index) {
        const KeyRow& row = rows[index];
        const QRect rect = row_rect(index) & QRect(0, -height(), gutter_width, 3 * height());
        const KeyCurve& curve = rows_.curves[row.first];
        const bool shown = std::ranges::any_of(rows_.curves_of(row), &KeyCurve::shown);
        const QRect mark(label_left(row) - 16, rect.top() + 2, 14, 14);
        if (is_lit(row)) {
            painter.fillRect(rect, theme().tint);
        }
        if (row.folds) {
            quiet_icon(row.open ? "unfolded" : "folded").paint(&painter, mark);
        } else if (row.depth > 0 && !curve.of_parent()) {
            painter.setPen(curve.colour);
            painter.setBrush(shown ? QBrush(curve.colour) : QBrush());
            painter.drawEllipse(QRectF(mark).center(), 3, 3);
        }
        QFont letters = font();
        letters.setWeight(row.depth == 0 ? QFont::DemiBold : QFont::Normal);
        painter.setFont(letters);
        painter.setPen(shown ? theme().text : theme().muted);
        const QRect room = rect.adjusted(label_left(row), 0, -4, 0);
        painter.drawText(room, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(row.label, Qt::ElideRight, room.width()));
    }
}

void KeyView::paint_overlay(QPainter& painter, const QString& advice) {
    if (model().rows.empty()) {
        painter.setPen(theme().muted);
        painter.drawText(area(), Qt::AlignCenter, advice);
    }
    if (box_) {
        QColor wash = theme().accent;
        wash.setAlpha(30);
        painter.setPen(theme().accent);
        painter.setBrush(wash);
        painter.drawRect(QRectF(box_->toRect()).translated(0.5, 0.5));
    }
    if (!readout_.isEmpty()) {
        QRectF label(0, 0, fontMetrics().horizontalAdvance(readout_) + 14, row_height + 2);
        label.moveBottomRight(area().bottomRight() - QPointF(4, 3));
        painter.setPen(theme().border);
        painter.setBrush(theme().panel);
        painter.drawRoundedRect(label, 4, 4);
        painter.setPen(theme().text);
        painter.drawText(label, Qt::AlignCenter, readout_);
    }
}

bool KeyView::press(const QMouseEvent& event) {
    const QPointF at = event.position();
    const bool twice = event.type() == QEvent::MouseButtonDblClick;
    if (const int index = row_at(at.y()); gutter().contains(at.toPoint()) && index < std::ssize(model().rows)) {
        const KeyRow row = rows_.rows[index];
        if (row.folds && (twice || at.x() < label_left(row))) {
            rows_.set_open(row, !row.open);
            outdate();
        } else {
            selecting_ = true;
            press_row(row, event.modifiers());
            selecting_ = false;
        }
        return true;
    }
    if (!area().contains(at.toPoint())) {
        return false;
    }
    if (const KeyTimes hit = keys_at(at); hit.empty()) {
        begin_box(event.modifiers());
    } else if (const double time = hit.begin()->second.front(); twice && !event.modifiers()) {
        begin_move(time, false, [this, time] {
            editor().pause_wanted.send();
            editor().set_time(std::max(time, 0.0));
        });
    } else {
        grab(hit, time, event.modifiers());
    }
    return true;
}

void KeyView::before_menu(const QPointF& at) {
    if (const KeyTimes hit = area().contains(at.toPoint()) ? keys_at(at) : KeyTimes();
        !combined(hit, selected_times(), true).empty()) {
        select(hit);
    }
}

void KeyView::grab(const KeyTimes& keys, double time, Qt::KeyboardModifiers how) {
    const bool all_selected = combined(keys, selected_times(), true).empty();
    if (how.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier) && all_selected) {
        begin_move(time, false, [this, keys] { select(keys, Qt::ControlModifier); });
        return;
    }
    if (!all_selected) {
        select(keys, how.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier) ? Qt::ShiftModifier : Qt::NoModifier);
    }
    begin_move(time, false, [=, this] {
        if (all_selected) {
            select(keys);
        }
    });
}

void KeyView::begin_box(Qt::KeyboardModifiers how, const KeyTimes& clicked) {
    const bool removes = how.testFlag(Qt::ControlModifier);
    const KeyTimes before = selection_.times();
    const KeyTimes kept = removes || how.testFlag(Qt::ShiftModifier) ? selected_times() : KeyTimes();
    begin_drag({.move =
                    [=, this, from = pointer()](const QPointF& at, Qt::KeyboardModifiers /*keys*/) {
                        box_ = QRectF(from, at).normalized();
                        selection_.set(combined(kept, keys_in(*box_), removes));
                    },
                .end =
                    [=, this](bool done) {
                        box_.reset();
                        if (!done) {
                            selection_.set(before);
                        }
                    },
                .click = [=, this] { selection_.set(combined(kept, clicked, removes)); }});
}

}  // namespace toile::studio
