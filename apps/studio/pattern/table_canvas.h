#pragma once

#include <QWidget>

#include "pattern/pattern_editor.h"
#include "pattern/table_painter.h"

namespace toile::studio {

/// Shows the pattern on its table, and gives the mouse and what is typed to one of the table's tools.
/// An edit is previewed here alone: the scene changes when it is made.
class TableCanvas final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::TableCanvas)

public:
    explicit TableCanvas(PatternEditor& patterns);

    [[nodiscard]] const TableView& view() const { return view_; }
    /// With what the tool is about to do.
    [[nodiscard]] const PatternTable& shown() const { return preview_ ? *preview_ : patterns_.table(); }
    void frame_all();

    [[nodiscard]] TableToolKind tool() const { return kind_; }
    void set_tool(TableToolKind kind);
    /// Makes these keys choose a tool while the canvas has the focus.
    void bind(const QKeySequence& keys, TableToolKind kind) { keys_of_tools_.emplace(keys, kind); }
    /// Asks the tool again, as after a change of its settings.
    void follow();

    Signal<> tool_changed;

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// From a press to its release.
    struct Stroke {
        enum class Use { click, tool, pan, none };

        Qt::MouseButton button = Qt::NoButton;
        QPointF start;
        TablePointer pointer;
        Use use = Use::click;
    };

    [[nodiscard]] TablePointer pointer() const;
    /// Nothing if it is empty, or is no amount.
    [[nodiscard]] std::optional<float> typed(int field) const;
    [[nodiscard]] bool typing() const { return field_ > 0 || !typed_[0].isEmpty(); }

    void on_mouse(const QMouseEvent& event);
    void press(const QMouseEvent& event);
    void move(const QPointF& from);
    void release();
    void scroll(const QWheelEvent& event);
    void zoom(const QPointF& at, float factor);
    [[nodiscard]] std::function<void()> meaning_of(const QKeyEvent& event);
    [[nodiscard]] std::function<void()> typing_meaning_of(const QKeyEvent& event);
    void enter();
    void escape();
    void frame_selection();

    void make(const TableTool::Result& edit);
    void reset_tool();
    void show_choices();
    void paint_readings(QPainter& painter);

    PatternEditor& patterns_;
    Editor& editor_;
    TableView view_;
    bool shows_all_ = true;  ///< whether the user has left the view as `frame_all` put it
    std::size_t piece_count_ = 0;
    TableMemory memory_;

    TableToolKind kind_ = TableToolKind::select;
    std::unique_ptr<TableTool> tool_;
    std::map<QKeySequence, TableToolKind> keys_of_tools_;
    TableOffer offer_;
    std::shared_ptr<const PatternTable> preview_;
    QString refusal_;  ///< why the offered edit cannot be made

    std::optional<QPointF> position_;  ///< none while the pointer is elsewhere
    Qt::KeyboardModifiers modifiers_;
    std::optional<Stroke> stroke_;
    std::array<QString, 2> typed_;
    int field_ = 0;
    QWidget* choices_;
    std::vector<std::string_view> shown_choices_;
};

}  // namespace toile::studio
