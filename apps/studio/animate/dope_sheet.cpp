#include <QMouseEvent>
#include <QPainter>

#include "animate/key_view.h"
#include "toile/scene/animation.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr double reach = 7;  ///< how near a click must be to a key, in pixels
constexpr double grip_distance = 13;

class DopeSheet final : public KeyView {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::DopeSheet)

public:
    explicit DopeSheet(const Studio& lent)
        : KeyView(
              lent, tr("Dope sheet"),
              tr("Click or box to select keys, Shift to add  ·  drag or G to move, S to scale, Shift+D to duplicate  "
                 "·  wheel to zoom, middle button to pan  ·  right button for more")) {
        QToolButton* only = make_icon_button("select", tr("Only the selected object"), [this] {
            only_selected_ = !only_selected_;
            outdate();
        });
        only->setCheckable(true);
        only->setFocusPolicy(Qt::TabFocus);
        add_to_bar(only);
    }

protected:
    void list(KeyRows& rows) override {
        std::vector<ObjectId> objects;
        for (const auto& object : editor().scene().objects()) {
            if (!only_selected_ || object->id == editor().selection().object) {
                objects.push_back(object->id);
            }
        }
        rows.list(editor().scene(), objects, true);
    }

    KeyTimes keys_in(const QRectF& box) override {
        const KeyRows& listed = model();
        std::vector<bool> within(listed.curves.size());
        const int end = std::min(row_at(box.bottom() - 3) + 1, static_cast<int>(listed.rows.size()));
        for (int row = std::max(row_at(box.top() + 3), 0); row < end; ++row) {
            std::fill(within.begin() + static_cast<std::ptrdiff_t>(listed.rows[row].first),
                      within.begin() + static_cast<std::ptrdiff_t>(listed.rows[row].end), true);
        }
        KeyTimes keys;
        for (std::size_t c = 0; c < within.size(); ++c) {
            if (within[c]) {
                add_between(listed.curves[c], time_at(box.left() - 2), time_at(box.right() + 2), keys);
            }
        }
        return keys;
    }

    KeyTimes keys_at(const QPointF& at) override {
        const int row = row_at(at.y());
        if (row < 0 || row >= std::ssize(model().rows)) {
            return {};
        }
        const auto curves = model().curves_of(model().rows[row]);
        const double pointed = time_at(at.x());
        double nearest = std::numeric_limits<double>::infinity();
        for (const KeyCurve& curve : curves) {
            const auto [first, end] = curve.between(time_at(at.x() - reach), time_at(at.x() + reach));
            for (const Key& key : std::span(curve.keys()).subspan(first, end - first)) {
                nearest = std::abs(key.time - pointed) < std::abs(nearest - pointed) ? key.time : nearest;
            }
        }
        KeyTimes keys;
        for (const KeyCurve& curve : curves) {
            add_between(curve, nearest, nearest, keys);
        }
        return keys;
    }

    void press_row(const KeyRow& row, Qt::KeyboardModifiers keys) override {
        select(all_keys_of(model().curves_of(row)), keys);
        if (row.stands_for.object != 0 && !keys) {
            editor().select(row.stands_for);
        }
    }

    bool is_lit(const KeyRow& row) override {
        const Selection& selected = editor().selection();
        return row.folds && row.stands_for == selected && (row.depth == 0 || !selected.joint.empty());
    }

    bool press(const QMouseEvent& event) override {
        if (const auto grip = grip_at(event.position())) {
            begin_scale(grip->second, grip->first);
            return true;
        }
        return KeyView::press(event);
    }

    void hover(const QPointF& at) override { setCursor(grip_at(at) ? Qt::SizeHorCursor : Qt::ArrowCursor); }

    void frame_all() override {
        std::pair range(0.0, 0.0);
        for (const KeyCurve& curve : model().curves) {
            range = {std::min(range.first, curve.keys().front().time),
                     std::max(range.second, curve.keys().back().time)};
        }
        axis().fit();
        if (range.first < axis().from() || range.second > axis().to()) {
            axis().frame(range.first, std::max(range.second, axis().to()));
        }
    }

    void paint_area(QPainter& painter) override {
        const std::vector<KeyRow>& rows = model().rows;
        const int end = std::min(row_at(area().bottom()) + 1, static_cast<int>(rows.size()));
        for (int index = std::max(row_at(area().top()), 0); index < end; ++index) {
            const KeyRow& row = rows[index];
            const QRectF rect = row_rect(index);
            QColor band = is_lit(row) ? theme().tint : theme().raised;
            band.setAlpha(is_lit(row) ? 130 : row.depth == 0 ? 110 : index % 2 == 0 ? 35 : 0);
            painter.fillRect(rect, band);
            const KeyCurve& first = model().curves[row.first];
            if (index == 0) {
                paint_grips(painter);
            } else if (!row.folds && first.of_parent()) {
                paint_parents(painter, first, rect);
            }
            paint_keys(painter, row, rect.center().y());
        }
        paint_overlay(painter, only_selected_ ? tr("The selected object has no keys")
                                              : tr("No keys yet: select something and press K, or turn on Auto key"));
    }

private:
    static void add_between(const KeyCurve& curve, double from, double to, KeyTimes& keys) {
        if (const auto [first, end] = curve.between(from, to); first < end) {
            std::ranges::transform(std::span(curve.keys()).subspan(first, end - first),
                                   std::back_inserter(keys[curve.id]), &Key::time);
        }
    }

    /// The time of the selection's end whose grip is there, and that of its other end.
    std::optional<std::pair<double, double>> grip_at(const QPointF& at) {
        if (row_at(at.y()) != 0 || !area().contains(at.toPoint())) {
            return std::nullopt;
        }
        const Extent selected = extent();
        if (selected.last - selected.first > same_moment) {
            if (std::abs(at.x() - (x_of(selected.first) - grip_distance)) <= 5) {
                return std::pair(selected.first, selected.last);
            }
            if (std::abs(at.x() - (x_of(selected.last) + grip_distance)) <= 5) {
                return std::pair(selected.last, selected.first);
            }
        }
        return std::nullopt;
    }

    void paint_grips(QPainter& painter) {
        const Extent selected = extent();
        if (!(selected.last - selected.first > same_moment)) {
            return;
        }
        const double left = std::max(x_of(selected.first) - grip_distance, 0.0);
        const double right = std::min(x_of(selected.last) + grip_distance, width() + 10.0);
        const double top = row_rect(0).top() + 2;
        painter.fillRect(QRectF(left, top, std::max(right - left, 0.0), row_height - 4), theme().tint);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().accent);
        for (const double x : {left, right}) {
            painter.drawRoundedRect(QRectF(x - 2, top, 4, row_height - 4), 2, 2);
        }
    }

    /// A bar for as long as each parent holds the object.
    void paint_parents(QPainter& painter, const KeyCurve& curve, const QRectF& rect) {
        const std::vector<ParentKey>& keys = animation_of(editor().scene().at(curve.id.object)).parents;
        for (std::size_t k = 0; k < keys.size(); ++k) {
            const double left = std::max<double>(x_of(keys[k].time), gutter_width - 10);
            const double right = std::min<double>(k + 1 < keys.size() ? x_of(keys[k + 1].time) : width(), width());
            if (right <= left) {
                continue;
            }
            const QRectF bar(left, rect.top() + 2, right - left, row_height - 4);
            const bool held = keys[k].parent.object != 0;
            if (held) {
                painter.fillRect(bar, QColor(0x4c, 0x9a, 0xf5, 70));
            }
            painter.setPen(held ? theme().text : theme().muted);
            painter.drawText(
                bar.adjusted(12, -2, 0, 2), Qt::AlignVCenter,
                fontMetrics().elidedText(held ? parent_label(editor().scene(), keys[k].parent) : tr("let go"),
                                         Qt::ElideRight, qRound(bar.width()) - 20));
        }
    }

    /// Each column of pixels that has a key gets a diamond, and a crowd of them a bar.
    void paint_keys(QPainter& painter, const KeyRow& row, double y) {
        const QRect strip = painter.clipBoundingRect().toAlignedRect().adjusted(-30, 0, 30, 0);
        const double origin = x_of(0) - strip.left();
        const double scale = x_of(1) - x_of(0);
        const auto column_of = [&](const Key& key) {
            return std::clamp(static_cast<int>(origin + key.time * scale), 0, strip.width());
        };
        std::vector<char> any(strip.width() + 1);
        std::vector<char> selected(any.size());
        const auto mark = [&](std::vector<char>& columns, std::size_t from, std::size_t to, const auto& key_of) {
            constexpr std::size_t stride = 16;
            for (std::size_t k = from; k < to; ++k) {
                const int column = column_of(key_of(k));
                columns[column] = 1;
                while (k + stride < to && column_of(key_of(k + stride)) == column) {
                    k += stride;
                }
            }
        };
        for (const KeyCurve& curve : model().curves_of(row)) {
            const std::vector<Key>& keys = curve.keys();
            const auto [first, end] = curve.between(time_at(strip.left()), time_at(strip.right()));
            const auto place = [&](std::size_t k) -> std::size_t {
                return std::ranges::lower_bound(curve.selected, k) - curve.selected.begin();
            };
            mark(any, first, end, [&](std::size_t k) -> const Key& { return keys[k]; });
            mark(selected, place(first), place(end),
                 [&](std::size_t k) -> const Key& { return keys[curve.selected[k]]; });
        }
        const double radius = row.depth == 0 ? 6 : row.folds ? 5.5 : 5;
        QColor plain = row.depth == 0 ? theme().text : theme().muted;
        if (editor().preferences.light.on()) {
            plain = plain.lighter(row.depth == 0 ? 260 : 150);
        }
        paint_columns(painter, any, {strip.left() + 0.5, y}, radius, plain);
        paint_columns(painter, selected, {strip.left() + 0.5, y}, radius, selected_key_colour());
    }

    static void paint_columns(QPainter& painter, const std::vector<char>& columns, const QPointF& start, double radius,
                              const QColor& colour) {
        std::vector<int> crowd;
        const auto paint_crowd = [&] {
            if (crowd.size() > 3) {
                painter.fillRect(QRectF(start.x() + crowd.front(), start.y() - 3, crowd.back() - crowd.front(), 6),
                                 colour);
                crowd = {crowd.front(), crowd.back()};
            }
            for (const int column : crowd) {
                paint_diamond(painter, start + QPointF(column, 0), radius, colour);
            }
            crowd.clear();
        };
        for (int column = 0; column < std::ssize(columns); ++column) {
            if (columns[column] != 0) {
                if (!crowd.empty() && column - crowd.back() > 3) {
                    paint_crowd();
                }
                crowd.push_back(column);
            }
        }
        paint_crowd();
    }

    bool only_selected_ = false;
};

}  // namespace

KeyView* make_dope_sheet(const Studio& studio) {
    return new DopeSheet(studio);
}

}  // namespace toile::studio
