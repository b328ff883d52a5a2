#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>

#include "animate/curve_plot.h"
#include "animate/key_actions.h"
#include "animate/key_view.h"
#include "toile/ops/keys.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr double reach = 7;  ///< how near a click must be, in pixels
constexpr double handle_length = 40;
constexpr std::size_t most_keys_with_handles = 48;

/// One end of a selected key's tangent.
struct Handle {
    CurveId curve;
    Quantity quantity = Quantity::number;
    Key key;
    bool leaving = false;
    QPointF from;
    QPointF to;
};

class CurveEditor final : public KeyView {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::CurveEditor)

public:
    explicit CurveEditor(const Studio& lent)
        : KeyView(lent, tr("Curve editor"),
                  tr("Drag keys, Shift to keep straight  ·  drag a handle, Ctrl to break it  ·  double-click a curve "
                     "to add "
                     "a key  ·  Ctrl+Shift+wheel zooms values  ·  right button for more")) {
        add_command({tr("Add keys on the curves at the playhead"), "I",
                     [this] { add_keys(shown_curves(), snapped(now())); }, [this] { return !shown_curves().empty(); }});
        editor().selection_changed.listen(this, [this] {
            alone_.clear();
            others_.clear();
            outdate();
        });
        editor().preferences.inches.changed.listen(this, [this] { fitted_.clear(); });
    }

    [[nodiscard]] std::optional<double> y_of(const KeyCurve& curve, double value) const override {
        return y_of_shown(value / unit_of(curve.quantity));
    }

protected:
    void showEvent(QShowEvent* event) override {
        others_.clear();
        for (const auto& entry : KeySelection::of(editor()).times()) {
            others_.insert(entry.first.object);
        }
        KeyView::showEvent(event);
    }

    void list(KeyRows& rows) override {
        const Selection& selected = editor().selection();
        std::set<ObjectId> objects = others_;
        objects.insert(keyed_selection(editor()).object);
        rows.list(editor().scene(), {objects.begin(), objects.end()}, false);
        const auto is_alone = [&](const KeyCurve& curve) { return alone_.contains(curve.id); };
        const auto of_joint = [&](const KeyCurve& curve) {
            return curve.id.object == selected.object && joint_keyed_by(curve.id.path) == selected.joint;
        };
        const bool picked = std::ranges::any_of(rows.curves, is_alone);
        const bool jointed = !selected.joint.empty() && std::ranges::any_of(rows.curves, of_joint);
        std::vector<CurveId> shown;
        for (KeyCurve& curve : rows.curves) {
            curve.shown = picked ? is_alone(curve) : !jointed || of_joint(curve);
            if (curve.shown) {
                shown.push_back(curve.id);
            }
        }
        // Until the user moves the view, it keeps all the keys in sight.
        if (!editor().document().has_draft()) {
            const bool others = std::exchange(fitted_, shown) != shown;
            if (others || fits_) {
                const auto range = values_of(rows.curves, false);
                if (others || range.first < low_ || range.second > high_) {
                    frame_values(range);
                    fits_ = true;
                }
            }
        }
    }

    [[nodiscard]] double value_at(Quantity quantity, double y) const override {
        return shown_at(y) * unit_of(quantity);
    }

    KeyTimes keys_in(const QRectF& box) override {
        KeyTimes keys;
        for (const KeyCurve* curve : shown_curves()) {
            const auto [first, end] = curve->between(time_at(box.left()), time_at(box.right()));
            const double low = value_at(curve->quantity, box.bottom());
            const double high = value_at(curve->quantity, box.top());
            std::vector<double> times;
            for (const Key& key : std::span(curve->keys()).subspan(first, end - first)) {
                if (key.value >= low && key.value <= high) {
                    times.push_back(key.time);
                }
            }
            if (!times.empty()) {
                keys[curve->id] = std::move(times);
            }
        }
        return keys;
    }

    KeyTimes keys_at(const QPointF& at) override {
        KeyTimes keys;
        double least = reach;
        for (const KeyCurve* curve : shown_curves()) {
            const auto [first, end] = curve->between(time_at(at.x() - reach), time_at(at.x() + reach));
            for (std::size_t k = first; k < end; ++k) {
                // Of keys that lie on one another, a selected one is meant.
                const double distance = QLineF(at, place_of(*curve, curve->keys()[k])).length() -
                                        (std::ranges::binary_search(curve->selected, k) ? 1 : 0);
                if (distance < least) {
                    least = distance;
                    keys = {{curve->id, {curve->keys()[k].time}}};
                }
            }
        }
        return keys;
    }

    void press_row(const KeyRow& row, Qt::KeyboardModifiers keys) override {
        const auto curves = model().curves_of(row);
        const bool toggles = keys.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
        const bool hides = toggles && std::ranges::all_of(curves, &KeyCurve::shown);
        alone_.clear();
        for (const KeyCurve* curve : toggles ? shown_curves() : std::vector<const KeyCurve*>()) {
            alone_.insert(curve->id);
        }
        for (const KeyCurve& curve : curves) {
            hides ? void(alone_.erase(curve.id)) : void(alone_.insert(curve.id));
        }
        outdate();
    }

    bool is_lit(const KeyRow& row) override {
        return std::ranges::all_of(model().curves_of(row), &KeyCurve::shown) &&
               !std::ranges::all_of(model().curves, &KeyCurve::shown);
    }

    bool press(const QMouseEvent& event) override {
        const QPointF at = event.position();
        if (!area().contains(at.toPoint())) {
            return KeyView::press(event);
        }
        if (const auto handle = handle_at(at)) {
            begin_tangent(*handle);
            return true;
        }
        const KeyCurve* curve = keys_at(at).empty() ? curve_at(at) : nullptr;
        if (curve == nullptr) {
            return KeyView::press(event);
        }
        if (event.type() == QEvent::MouseButtonDblClick || event.modifiers() == Qt::ControlModifier) {
            add_keys({curve}, snapped(time_at(at.x())));
        } else {
            begin_box(event.modifiers(), all_keys_of({curve, 1}));
        }
        return true;
    }

    void hover(const QPointF& at) override {
        const bool holds = area().contains(at.toPoint()) && (handle_at(at) || !keys_at(at).empty());
        setCursor(holds ? Qt::SizeAllCursor : Qt::ArrowCursor);
    }

    void frame_all() override {
        std::pair range(latest_key, -latest_key);
        for (const KeyCurve* curve : shown_curves()) {
            range = {std::min(range.first, curve->keys().front().time),
                     std::max(range.second, curve->keys().back().time)};
        }
        frame_values(values_of(model().curves, false));
        fits_ = true;
        range.first < range.second ? axis().frame(range.first, range.second) : axis().fit();
    }

    void frame_selected() override {
        if (extent().count > 0) {
            frame_values(values_of(model().curves, true));
            fits_ = false;
        }
        KeyView::frame_selected();
    }

    void pan_down(double pixels) override {
        const double by = shown_at(0) - shown_at(pixels);
        show_values(low_ + by, high_ + by);
    }

    void zoom_height(double factor, double y) override {
        const double about = shown_at(y);
        show_values(about + (low_ - about) / factor, about + (high_ - about) / factor);
    }

    void paint_area(QPainter& painter) override {
        const std::vector<const KeyCurve*> curves = shown_curves();
        if (!curves.empty()) {
            paint_values(painter, curves);
        }
        std::size_t in_sight = 0;
        for (const KeyCurve* curve : curves) {
            in_sight += count_in_sight(*curve);
        }
        const bool many = in_sight > 1200;
        const bool any_selected =
            std::ranges::any_of(curves, [](const auto* curve) { return !curve->selected.empty(); });
        for (const bool selected : {false, true}) {
            for (const KeyCurve* curve : curves) {
                QColor ink = editor().preferences.light.on() ? curve->colour.darker(118) : curve->colour;
                ink.setAlphaF(any_selected && !selected ? 0.6F : 1);
                if (curve->selected.empty() != selected) {
                    plot_of(*curve).paint_line(painter, ink, many || curves.size() > 16 ? 0 : 1.7);
                }
            }
        }
        for (const Handle& handle : handles()) {
            const QColor ink = handle.key.tangents == Tangents::automatic ? theme().muted : theme().text;
            painter.setPen(QPen(ink, 1, handle.key.tangents == Tangents::broken ? Qt::DashLine : Qt::SolidLine));
            painter.drawLine(handle.from, handle.to);
            painter.setPen(QPen(ink, 1.3));
            painter.setBrush(theme().field);
            painter.drawEllipse(handle.to, 3.2, 3.2);
        }
        for (const KeyCurve* curve : curves) {
            if (3 * count_in_sight(*curve) < static_cast<std::size_t>(area().width())) {
                plot_of(*curve).paint_keys(painter, false, curve->colour, many ? 0 : in_sight > 300 ? 3.5 : 4.5);
            }
        }
        for (const KeyCurve* curve : curves) {
            plot_of(*curve).paint_keys(painter, true, selected_key_colour(), many ? 0 : 5.5);
        }
        paint_overlay(painter, tr("Select something that has keys to see its curves"));
    }

private:
    [[nodiscard]] double unit_of(Quantity quantity) const { return editor().preferences.shown_unit(quantity); }
    [[nodiscard]] double y_of_shown(double shown) const {
        return area().top() + (high_ - shown) / (high_ - low_) * area().height();
    }
    [[nodiscard]] double shown_at(double y) const {
        return std::lerp(high_, low_, (y - area().top()) / area().height());
    }
    [[nodiscard]] QPointF place_of(const KeyCurve& curve, const Key& key) const {
        return {x_of(key.time), *y_of(curve, key.value)};
    }

    [[nodiscard]] CurvePlot plot_of(const KeyCurve& curve) const {
        return {curve, place_of(curve, {}), place_of(curve, {1, 1}) - place_of(curve, {})};
    }

    [[nodiscard]] std::size_t count_in_sight(const KeyCurve& curve) const {
        const auto [first, end] = curve.between(axis().from(), axis().to());
        return end - first;
    }

    std::vector<const KeyCurve*> shown_curves() {
        std::vector<const KeyCurve*> shown;
        for (const KeyCurve& curve : model().curves) {
            if (curve.shown) {
                shown.push_back(&curve);
            }
        }
        return shown;
    }

    /// The least and the greatest, in the units that are shown. The first is the greater if there are none.
    [[nodiscard]] std::pair<double, double> values_of(const std::vector<KeyCurve>& curves, bool only_selected) const {
        std::pair range(1e30, -1e30);
        for (const KeyCurve& curve : curves) {
            if (curve.shown && !(only_selected && curve.selected.empty())) {
                const auto [low, high] = value_range(curve, only_selected);
                const double unit = unit_of(curve.quantity);
                range = {std::min(range.first, low / unit), std::max(range.second, high / unit)};
            }
        }
        return range;
    }

    void frame_values(const std::pair<double, double>& range) {
        if (range.first <= range.second) {
            const double span = range.second - range.first;
            const double margin = span > 1e-3 ? 0.14 * span : std::max(0.1 * std::abs(range.first), 1.0);
            low_ = range.first - margin;
            high_ = range.second + margin;
        }
    }

    void show_values(double low, double high) {
        if (high - low > 1e-4 && high - low < 1e9 && (low != low_ || high != high_)) {
            low_ = low;
            high_ = high;
            fits_ = false;
            update();
        }
    }

    const KeyCurve* curve_at(const QPointF& at) {
        const KeyCurve* nearest = nullptr;
        double least = 4;
        for (const KeyCurve* curve : shown_curves()) {
            const auto [top, bottom] = std::minmax({*y_of(*curve, curve->channel().at(time_at(at.x() - 2))),
                                                    *y_of(*curve, curve->channel().at(time_at(at.x() + 2)))});
            if (const double distance = std::max({top - at.y(), at.y() - bottom, 0.0}); distance < least) {
                least = distance;
                nearest = curve;
            }
        }
        return nearest;
    }

    std::vector<Handle> handles() {
        std::vector<Handle> all;
        for (const KeyCurve* curve :
             extent().count > most_keys_with_handles ? std::vector<const KeyCurve*>() : shown_curves()) {
            const std::vector<Key>& keys = curve->keys();
            for (const std::size_t k : curve->selected) {
                const Key& key = keys[k];
                const QPointF from = place_of(*curve, key);
                for (const bool leaving : {false, true}) {
                    const double side = leaving ? 1 : -1;
                    QLineF line(from, place_of(*curve, {key.time + side,
                                                        key.value + side * (leaving ? key.slope_out : key.slope_in)}));
                    line.setLength(handle_length);
                    if (keys[leaving || k == 0 ? k : k - 1].leaves == Interpolation::cubic) {
                        all.push_back({curve->id, curve->quantity, key, leaving, from, line.p2()});
                    }
                }
            }
        }
        return all;
    }

    std::optional<Handle> handle_at(const QPointF& at) {
        const std::vector<Handle> all = handles();
        const auto distance = [&](const Handle& handle) { return QLineF(handle.to, at).length(); };
        const auto nearest = std::ranges::min_element(all, {}, distance);
        return nearest != all.end() && distance(*nearest) < reach - 1 ? std::optional(*nearest) : std::nullopt;
    }

    void begin_tangent(const Handle& handle) {
        begin_drag({.step = tr("Turn tangent"), .move = [this, handle](const QPointF& at, Qt::KeyboardModifiers keys) {
                        const double x = handle.leaving ? std::max(at.x(), handle.from.x() + 1)
                                                        : std::min(at.x(), handle.from.x() - 1);
                        Value parameters = Value::Record{{"object", handle.curve.object},
                                                         {"path", handle.curve.path},
                                                         {"channel", handle.curve.channel},
                                                         {"time", handle.key.time}};
                        parameters[handle.leaving ? "slope_out" : "slope_in"] =
                            (value_at(handle.quantity, at.y()) - handle.key.value) / (time_at(x) - handle.key.time);
                        if (keys.testFlag(Qt::ControlModifier)) {
                            parameters["tangents"] = "broken";
                        }
                        editor().preview({"edit_keys", std::move(parameters)});
                    }});
    }

    void add_keys(const std::vector<const KeyCurve*>& curves, double time) {
        Value::List items;
        KeyTimes added;
        for (const KeyCurve* curve : curves) {
            const CurveId& id = curve->id;
            items.emplace_back(Value::Record{{"object", id.object}, {"path", id.path}, {"channel", id.channel}});
            added[id] = {time};
        }
        if (editor().apply({"split_curves", Value::Record{{"keys", std::move(items)}, {"at", time}}})) {
            select(added);
        }
    }

    void paint_values(QPainter& painter, const std::vector<const KeyCurve*>& curves) const {
        const Quantity quantity = curves.front()->quantity;
        const bool alike =
            std::ranges::all_of(curves, [&](const KeyCurve* curve) { return curve->quantity == quantity; });
        const QString unit = alike ? editor().preferences.format(0, quantity).remove(QRegularExpression("[0-9.]")) : "";
        paint_value_grid(painter, area(), low_, high_, unit);
    }

    std::set<ObjectId> others_;  ///< that had selected keys when the view was brought up
    std::set<CurveId> alone_;    ///< the curves that the user has picked to see
    std::vector<CurveId> fitted_;
    bool fits_ = true;
    double low_ = -1;  ///< in the units that are shown
    double high_ = 1;
};

}  // namespace

KeyView* make_curve_editor(const Studio& studio) {
    return new CurveEditor(studio);
}

}  // namespace toile::studio
