#pragma once

#include <QTimer>

#include "animate/key_rows.h"
#include "animate/time_view.h"

class QComboBox;
class QHBoxLayout;

namespace toile {
struct KeyMove;
}

namespace toile::studio {

class TypedField;

/// What the dope sheet and the curve editor have in common: the rows in the gutter, selecting, the drags that move and
/// scale keys, the commands, and the bar. All of those act on the selected keys of the curves that are shown.
class KeyView : public TimeView {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::KeyView)

public:
    KeyView(const Studio& studio, const QString& name, QString hint);

    [[nodiscard]] const KeyRows& model();
    /// The index of the first row with this label.
    [[nodiscard]] std::optional<int> row_called(const QString& label);
    /// How far down the area a value of a curve is drawn; nothing where values are not.
    [[nodiscard]] virtual std::optional<double> y_of(const KeyCurve& /*curve*/, double /*value*/) const { return {}; }

protected:
    /// The selected keys at a glance.
    struct Extent {
        std::size_t count = 0;
        double first = latest_key;
        double last = -latest_key;
        bool on_frames = true;
        bool has_curves = false;  ///< rather than parent keys alone
    };

    virtual void list(KeyRows& rows) = 0;
    [[nodiscard]] virtual KeyTimes keys_in(const QRectF& box) = 0;
    /// Those that a click there means; all have one time.
    [[nodiscard]] virtual KeyTimes keys_at(const QPointF& at) = 0;
    virtual void press_row(const KeyRow& row, Qt::KeyboardModifiers keys) = 0;
    [[nodiscard]] virtual bool is_lit(const KeyRow& row) = 0;
    virtual void frame_selected();
    /// The inverse of `y_of`.
    [[nodiscard]] virtual double value_at(Quantity /*quantity*/, double /*y*/) const { return 0; }

    void paint_gutter(QPainter& painter) override;
    bool press(const QMouseEvent& event) override;
    void before_menu(const QPointF& at) override;
    void showEvent(QShowEvent* event) override;

    /// The rows must be listed again.
    void outdate();
    [[nodiscard]] Extent extent();
    [[nodiscard]] KeyTimes selected_times();
    [[nodiscard]] static KeyTimes all_keys_of(std::span<const KeyCurve> curves);
    /// With Shift they are added to the selection, and with Ctrl taken from it.
    void select(const KeyTimes& keys, Qt::KeyboardModifiers how = {});
    /// A press on keys selects them, and goes on to move the selection.
    void grab(const KeyTimes& keys, double time, Qt::KeyboardModifiers how);
    /// `clicked` is selected if the pointer never moves.
    void begin_box(Qt::KeyboardModifiers how, const KeyTimes& clicked = {});
    void begin_move(std::optional<double> grabbed, bool copy, std::function<void()> click = {});
    /// What is at `from` follows the pointer.
    void begin_scale(double about, double from);
    /// The box that is being dragged, or advice if there are no rows.
    void paint_overlay(QPainter& painter, const QString& advice);
    /// Adds a control to the bar, at the left of those that both editors have.
    void add_to_bar(QWidget* control);

private:
    /// The selection as the operations take it, an item for each curve that has selected keys.
    [[nodiscard]] Value choice();
    void apply(const char* operation, Value parameters, const QString& step);
    void apply_move(const KeyMove& move, Value parameters, const char* operation, const QString& step);
    void show_moved(const Call& call, const KeyTimes& from, const KeyMove& move, const QString& readout);
    void reveal_joint();

    void add_selecting_commands();
    void add_editing_commands();
    void add_curve_commands();
    void copy();
    void paste(bool mirror);
    void make_bar();
    void show_selected();

    KeySelection& selection_;
    KeyRows rows_;
    bool outdated_ = true;
    bool selecting_ = false;  ///< whether this view is changing the editor's selection
    bool snaps_ = true;
    std::optional<QRectF> box_;
    QString readout_;  ///< of the drag that is under way
    QTimer bar_wanted_;
    QHBoxLayout* bar_row_ = nullptr;
    TypedField* frame_field_ = nullptr;
    std::map<Quantity, TypedField*> value_fields_;
    QComboBox* interpolations_ = nullptr;
    QComboBox* tangents_ = nullptr;
};

[[nodiscard]] QColor selected_key_colour();

[[nodiscard]] KeyView* make_dope_sheet(const Studio& studio);
[[nodiscard]] KeyView* make_curve_editor(const Studio& studio);

}  // namespace toile::studio
