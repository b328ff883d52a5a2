#pragma once

#include <QWidget>

#include "widgets/key_capture.h"
#include "window/workspace.h"

class QScrollBar;

namespace toile::studio {

/// The stretch of time that the editors under the timeline show. All those of one window share it.
class TimeAxis final : public QObject {
public:
    [[nodiscard]] static TimeAxis& of(Editor& editor);

    [[nodiscard]] double from() const { return from_; }
    [[nodiscard]] double to() const { return to_; }
    void show(double from, double to);
    /// The same with a margin at each end.
    void frame(double from, double to);
    /// The whole scene. The axis then goes on fitting it, until the user moves it.
    void fit();
    /// Brings a time into sight.
    void reveal(double time);

    Signal<> changed;

private:
    explicit TimeAxis(Editor& editor);

    Editor& editor_;
    double from_ = 0;
    double to_ = 1;
    bool fits_ = true;
};

/// The base of the editors under the timeline: a ruler to scrub, the scene's markers and sound, a gutter for names,
/// and an area to draw in. The wheel zooms; the middle button, or Alt and the left, pans. It repaints by itself when
/// the scene, the selection, the time or the axis changes. All places are in the widget's own pixels.
class TimeView : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::TimeView)

public:
    static constexpr int gutter_width = 190;
    static constexpr int row_height = 18;

    /// `name` is for screen readers; `hint` is in the status bar while the pointer is over it.
    TimeView(const Studio& studio, const QString& name, QString hint);

    [[nodiscard]] double x_of(double time) const;
    [[nodiscard]] double time_at(double x) const;
    /// The time of the nearest frame.
    [[nodiscard]] double snapped(double time) const;
    /// Under the ruler and the markers, over the sound, and at the right of the gutter.
    [[nodiscard]] QRect area() const;
    [[nodiscard]] QRect gutter() const;
    /// Where rows of `row_height` lie as they are scrolled, across both gutter and area.
    [[nodiscard]] QRect row_rect(int row) const;
    /// It may be below 0, or past the last.
    [[nodiscard]] int row_at(double y) const;
    /// An index into the scene's markers.
    [[nodiscard]] std::optional<std::size_t> marker_at(const QPointF& at) const;

    [[nodiscard]] QSize sizeHint() const override { return {600, 170}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {gutter_width + 120, 90}; }

protected:
    struct Drag {
        QString step;  ///< the name of the undo step that its previews become
        /// Called once the pointer has left the place of the press, and each time after. It may call `preview`.
        std::function<void(const QPointF& at, Qt::KeyboardModifiers keys)> move;
        std::function<void(bool kept)> end;  ///< before the commit, or after the cancelling
        std::function<void()> click;         ///< before `end`, if the pointer never moved
        std::function<void(int key)> key;    ///< any but Escape and Enter
    };

    struct Command {
        QString text;                   ///< "Menu/Item" is in a menu of its own; empty for a separator
        const char* keys = "";          ///< as in an ActionSpec. While the view has the focus, they come first
        std::function<void()> run;      ///< without it, the keys open the menu of this name
        std::function<bool()> enabled;  ///< always, if there is none
        const char* maya_keys = nullptr;
    };

    /// Each is clipped to its part. Often only a strip is wanted: see `QPainter::clipBoundingRect`.
    virtual void paint_area(QPainter& painter) = 0;
    virtual void paint_gutter(QPainter& painter) = 0;
    /// The left button, anywhere: its type tells a double click. Unless it returns true, one above the area scrubs.
    virtual bool press(const QMouseEvent& event) = 0;
    /// The pointer moves with no drag under way.
    virtual void hover(const QPointF& /*at*/) {}
    /// Before the menu of commands opens, to select what is under the pointer.
    virtual void before_menu(const QPointF& /*at*/) {}
    /// Home. Unless overridden, the whole scene.
    virtual void frame_all();
    /// The user pans the area down by so many pixels. Unless overridden, the rows scroll.
    virtual void pan_down(double pixels);
    /// For an editor that has a scale of its own up the area: a factor above 1 zooms in about `y`.
    virtual void zoom_height(double /*factor*/, double /*y*/) {}

    /// From `press`, it lasts until the button is let go; from a command, until a click or Enter. Escape cancels it.
    void begin_drag(Drag drag);
    [[nodiscard]] bool dragging() const { return drag_.has_value(); }
    [[nodiscard]] QPointF pointer() const { return pointer_; }

    /// They make up the menu of the right button.
    void add_command(Command command) { commands_.push_back(std::move(command)); }
    /// All the commands, or those of one of their menus.
    void open_menu(const QPoint& on_screen, const QString& name = {});
    /// A row of controls, which stands beside the tabs while this view shows.
    void set_bar(QWidget* bar);

    /// How far the rows scroll.
    void set_row_count(int count);
    void scroll_to_row(int row);

    [[nodiscard]] const Studio& studio() const { return studio_; }
    [[nodiscard]] Editor& editor() const { return studio_.editor; }
    [[nodiscard]] TimeAxis& axis() const { return axis_; }
    [[nodiscard]] double frame_rate() const { return editor().scene().settings.frame_rate; }
    [[nodiscard]] double now() const { return editor().time().value_or(0); }

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] int ruler_height() const;
    [[nodiscard]] const Command* command_for(const QKeyEvent& event) const;
    [[nodiscard]] QString keys_of(const Command& command) const;
    void begin_scrub(double x);
    void begin_navigation(bool zooms);
    void end_drag(bool kept);
    void zoom_time(double factor, double x);
    void show_scene();
    void show_bar();
    void fit_scroll_bar();
    void move_playhead();

    void paint_grid(QPainter& painter) const;
    void paint_markers(QPainter& painter) const;
    void paint_sound(QPainter& painter) const;
    void paint_playhead(QPainter& painter) const;

    Studio studio_;
    TimeAxis& axis_;
    QString hint_;
    QScrollBar* scroll_bar_;
    QPointer<QWidget> bar_;
    std::vector<Command> commands_;
    std::optional<Drag> drag_;
    std::optional<KeyCapture> captured_;
    Qt::MouseButton held_ = Qt::NoButton;  ///< the one that began the drag
    bool moved_ = false;
    QPointF pressed_at_;
    QPointF pointer_;
    int row_count_ = 0;
    double end_ = 0;  ///< of the scene
    double painted_time_ = 0;
    bool has_sound_ = false;
};

/// A key as all the editors draw it.
void paint_diamond(QPainter& painter, const QPointF& at, double radius, const QColor& fill);

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths and hundredths, that is at least `amount`.
[[nodiscard]] double round_step(double amount);

}  // namespace toile::studio
