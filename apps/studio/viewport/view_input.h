#pragma once

#include <QElapsedTimer>
#include <QSinglePointEvent>

#include "toile/tools/navigation.h"
#include "viewport/viewport.h"
#include "widgets/key_capture.h"

namespace toile::studio {

/// Turns the viewport's mouse, pen, trackpad and keys into moves of the camera, and into the tool's clicks and drags.
/// As a layer it shows the amount of a drag beside the pointer.
class ViewInput final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ViewInput)

public:
    ViewInput(Editor& editor, Viewport& viewport);

    [[nodiscard]] Tool* tool() const { return tool_; }
    void set_tool(Tool* tool);
    /// Makes a drag on `handle` move the first camera: for a pen, which has no wheel and perhaps no buttons.
    void add_handle(QWidget* handle, Navigation how);

    /// What the mouse and keys do now.
    [[nodiscard]] QString hint() const;
    /// For another view to say that, while the pointer is over it. An empty one gives the word back.
    void lend_hint(const QString& hint);

    /// Whether a button or the pen is down in the viewport.
    [[nodiscard]] bool pressed() const { return stroke_.has_value(); }

    Signal<> tool_changed;
    Signal<> hint_changed;
    /// A click that the tool did not take, once it has selected what it met.
    Signal<Pointer> clicked;

    void paint(QPainter& painter, const View& view) override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// From a press to its release.
    struct Stroke {
        int pane = 0;
        Qt::MouseButton button = Qt::NoButton;
        bool by_pen = false;
        Pointer start;
        Pointer last;
        bool moved = false;
        Tool* tool = nullptr;  ///< that is asked first, if any
        std::optional<Navigation> navigation;
        std::optional<Vec3> pivot;  ///< found when the camera first moves
        bool on_handle = false;
        std::optional<Drag> drag;
        std::unique_ptr<Trace> trace;
        QString amount;
        std::optional<Call> waiting;  ///< what the drag has proposed since its last preview
    };

    [[nodiscard]] Pointer pointer_of(const QSinglePointEvent& event, int pane) const;
    void on_pointer(QObject* source, const QSinglePointEvent& event, bool by_pen);
    void press(QObject* source, const QSinglePointEvent& event, bool by_pen);
    [[nodiscard]] PenUse use_of(const QSinglePointEvent& event) const;
    [[nodiscard]] bool is_double(const QSinglePointEvent& mouse);
    [[nodiscard]] Tool* acting_tool() const { return lent_tool_ ? lent_tool_ : tool_; }
    void lend_tool(Tool* tool);
    void navigate(const Vec2& step);
    bool on_other_event(QEvent& event);
    void move(const Pointer& pointer);
    void release();
    void hover(const std::optional<Pointer>& pointer);
    void click(const Pointer& pointer);
    void follow();
    void preview();
    void drag_key(int key);
    void scroll(const QWheelEvent& event);
    void zoom(const QSinglePointEvent& event, float factor);

    Editor& editor_;
    Viewport& viewport_;
    QPointer<Tool> tool_;
    QPointer<Tool> lent_tool_;  ///< that a part of the pen stands for just now
    std::map<QObject*, Navigation> handles_;
    std::optional<Stroke> stroke_;
    std::optional<KeyCapture> keys_;
    QString lent_hint_;
    QTimer previewing_;
    Vec3 scroll_pivot_ = Vec3::Zero();
    quint64 last_scroll_ = 0;
    QElapsedTimer since_pen_;  ///< last touched
    QPointF pen_came_down_;
    std::unique_ptr<QObject> watch_;  ///< for a release that will never come
};

}  // namespace toile::studio
