#include "animate/key_view.h"
#include "toile/motion/key_edits.h"

// How a KeyView moves and scales its selected keys.

namespace toile::studio {
namespace {

KeyTimes moved(KeyTimes keys, const KeyMove& move) {
    for (auto& entry : keys) {
        std::ranges::for_each(entry.second, [&](double& time) { time = move.time_of(time); });
        if (move.scale < 0) {
            std::ranges::reverse(entry.second);
        }
    }
    return keys;
}

/// X or Y, pressed during a drag, holds it to time or to value, and pressed again frees it.
struct AxisLock {
    int key = 0;
    Qt::KeyboardModifiers held;
};

}  // namespace

void KeyView::apply(const char* operation, Value parameters, const QString& step) {
    parameters["keys"] = choice();
    editor().apply({operation, std::move(parameters)}, step);
}

void KeyView::apply_move(const KeyMove& move, Value parameters, const char* operation, const QString& step) {
    const KeyTimes from = selected_times();
    parameters["keys"] = choice();
    if (editor().apply({operation, std::move(parameters)}, step)) {
        selection_.set(moved(from, move));
    }
}

void KeyView::show_moved(const Call& call, const KeyTimes& from, const KeyMove& move, const QString& readout) {
    const Scene before = editor().scene();
    editor().preview(call);
    if (editor().scene() != before) {
        readout_ = readout;
        selection_.set(moved(from, move));
    }
}

void KeyView::begin_move(std::optional<double> grabbed, bool copy, std::function<void()> click) {
    std::vector<Quantity> quantities;
    double earliest = -latest_key;
    bool has_values = false;
    for (const KeyCurve& curve : model().curves) {
        if (!curve.selected.empty()) {
            quantities.push_back(curve.quantity);
            has_values = y_of(curve, 0).has_value();
            earliest = curve.of_parent() ? std::max(earliest, -curve.keys()[curve.selected.front()].time) : earliest;
        }
    }
    const double anchor = grabbed.value_or(extent().first);
    const auto lock = std::make_shared<AxisLock>();
    const auto last = std::make_shared<std::pair<double, double>>();
    const auto move = [=, this, keys = choice(), from = std::make_shared<const KeyTimes>(selected_times()),
                       start = pointer()](const QPointF& at, Qt::KeyboardModifiers held) {
        lock->held = held;
        const QPointF by = at - start;
        const int upright = std::abs(by.y()) > std::abs(by.x()) ? Qt::Key_Y : Qt::Key_X;
        const int along = !has_values                                          ? Qt::Key_X
                          : lock->key == 0 && held.testFlag(Qt::ShiftModifier) ? upright
                                                                               : lock->key;
        const double free = anchor + time_at(at.x()) - time_at(start.x());
        const double wanted = snaps_ != held.testFlag(Qt::ControlModifier) ? snapped(free) : free;
        // A key between frames stays there for as long as it is only raised.
        const double later = along == Qt::Key_Y || std::abs(by.x()) < 3 ? 0 : std::max(wanted - anchor, earliest);
        const double y = along == Qt::Key_X ? start.y() : at.y();
        if (std::exchange(*last, {later, y - start.y()}) == std::pair(later, y - start.y())) {
            return;
        }
        if (std::abs(later) < same_moment && y == start.y()) {
            readout_.clear();
            editor().cancel();
            return;
        }
        Value::List raise;
        for (const Quantity quantity : quantities) {
            raise.emplace_back(value_at(quantity, y) - value_at(quantity, start.y()));
        }
        QString readout = tr("Frame %1 (%2%3)")
                              .arg((anchor + later) * frame_rate(), 0, 'g', 6)
                              .arg(later < 0 ? "" : "+")
                              .arg(later * frame_rate(), 0, 'g', 4);
        Value parameters = Value::Record{{"keys", keys}, {"by", later}, {"copy", copy}};
        if (y != start.y()) {
            readout += (raise.front().number() < 0 ? "   " : "   +") +
                       editor().preferences.format(raise.front().number(), quantities.front());
            parameters["raise"] = std::move(raise);
        }
        show_moved({"move_keys", std::move(parameters)}, *from, {.by = later}, readout);
    };
    begin_drag({.step = copy ? tr("Duplicate keys") : tr("Move keys"),
                .move = move,
                .end = [this](bool /*kept*/) { readout_.clear(); },
                .click = std::move(click),
                .key =
                    [=, this](int key) {
                        if (key == Qt::Key_X || key == Qt::Key_Y) {
                            lock->key = lock->key == key ? 0 : key;
                            move(pointer(), lock->held);
                        }
                    }});
}

void KeyView::begin_scale(double about, double from) {
    const double none = std::numeric_limits<double>::infinity();
    std::pair heights(none, -none);
    std::vector<Quantity> quantities;
    for (const KeyCurve& curve : model().curves) {
        for (const std::size_t k : y_of(curve, 0) ? std::span(curve.selected) : std::span<const std::size_t>()) {
            const double y = *y_of(curve, curve.keys()[k].value);
            heights = {std::min(heights.first, y), std::max(heights.second, y)};
        }
        if (!curve.selected.empty()) {
            quantities.push_back(curve.quantity);
        }
    }
    const auto lock = std::make_shared<AxisLock>();
    const auto move = [=, this, keys = choice(), times = std::make_shared<const KeyTimes>(selected_times()),
                       on_frames = extent().on_frames,
                       start = pointer()](const QPointF& at, Qt::KeyboardModifiers held) {
        // From too near the pivot, the least move would be a large factor.
        const auto factor_of = [](double moved_by, double lever) {
            const double factor = 1 + moved_by / std::copysign(std::max(std::abs(lever), 24.0), lever);
            return std::copysign(std::max(std::abs(factor), 0.01), factor);
        };
        lock->held = held;
        Value parameters = Value::Record{{"keys", keys}};
        if (lock->key == Qt::Key_Y) {
            const double middle = (heights.first + heights.second) / 2;
            const double factor = factor_of(at.y() - start.y(), start.y() - middle);
            Value::List pivots;
            for (const Quantity quantity : quantities) {
                pivots.emplace_back(value_at(quantity, middle));
            }
            parameters["value_factor"] = factor;
            parameters["value_about"] = std::move(pivots);
            parameters["about"] = about;
            show_moved({"scale_keys", std::move(parameters)}, *times, {}, tr("Values × %1").arg(factor, 0, 'f', 2));
            return;
        }
        // Keys that lie between frames, as a capture's do, would crowd each other out.
        const bool snap = on_frames && snaps_ != held.testFlag(Qt::ControlModifier);
        const double factor = factor_of(at.x() - start.x(), x_of(from) - x_of(about));
        parameters["factor"] = factor;
        parameters["about"] = about;
        parameters["snap"] = snap;
        show_moved({"scale_keys", std::move(parameters)}, *times,
                   {.scale = factor, .about = about, .frame_rate = snap ? frame_rate() : 0},
                   tr("Time × %1").arg(factor, 0, 'f', 2));
    };
    begin_drag({.step = tr("Scale keys"),
                .move = move,
                .end = [this](bool /*kept*/) { readout_.clear(); },
                .key =
                    [=, this](int key) {
                        if (key == Qt::Key_X || (key == Qt::Key_Y && heights.first != none)) {
                            lock->key = lock->key == key ? 0 : key;
                            move(pointer(), lock->held);
                        }
                    }});
}

}  // namespace toile::studio
