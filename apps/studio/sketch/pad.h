#pragma once

#include "sketch/aids.h"
#include "sketch/kit.h"
#include "widgets/controls.h"

namespace toile::studio {

/// What the drawing tools and their panels work with.
struct Pad {
    Studio studio;
    Desk& desk;
    Kit& kit;
    Aids& aids;
};

/// A tool that gets every sample of the mouse, and knows where the pointer is while nothing is pressed.
class PadTool : public Tool {
public:
    explicit PadTool(const Pad& pad) : pad_(pad) {}

    void set_active(bool active) override;
    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override;

protected:
    [[nodiscard]] const Pad& pad() const { return pad_; }
    /// Null unless it is over this view.
    [[nodiscard]] const Pointer* pointer_in(const View& view) const;
    /// Whether the active layer may be changed. If not, the user is told why, and offered the cure.
    [[nodiscard]] bool may_edit() const;
    /// Tells the user why the pen has not met the active canvas.
    void tell_of_miss(const View& view) const;

private:
    Pad pad_;
    std::optional<Pointer> pointer_;
};

/// Takes a press that can do nothing, which would otherwise move the camera.
[[nodiscard]] std::unique_ptr<Trace> idle_trace();
/// Gives the brush the colour under the pointer, for as long as that is down.
[[nodiscard]] std::unique_ptr<Trace> colour_trace(const Pad& pad);

/// A ring that shows on ink and on paper.
void paint_tip(QPainter& painter, const Vec2& centre, double diameter);

/// A bar that shows and sets a figure of the brush, times `scale`.
[[nodiscard]] SettingBar* make_brush_bar(const Pad& pad, const QString& label, int least, int most, const QString& unit,
                                         float scale, const std::function<float&(sketch::Brush&)>& figure);

[[nodiscard]] std::unique_ptr<Tool> make_brush_tool(const Pad& pad, bool straight);
[[nodiscard]] std::unique_ptr<Tool> make_eraser_tool(const Pad& pad);
[[nodiscard]] std::unique_ptr<Tool> make_fill_tool(const Pad& pad);
[[nodiscard]] std::unique_ptr<Tool> make_eyedropper_tool(const Pad& pad);
[[nodiscard]] std::unique_ptr<Tool> make_guides_tool(const Pad& pad);

/// The list of all that can be drawn on: the canvases, a new one, and each body or garment.
[[nodiscard]] QWidget* make_target_list(const Pad& pad);
/// The objects that can be drawn on and have no canvas yet.
[[nodiscard]] std::vector<const Object*> bare_hosts(const Scene& scene);
void draw_on(const Pad& pad, ObjectId host);
/// The parameters of add_canvas for a plane that faces the view.
[[nodiscard]] Value::Record facing_canvas(const View& view, const Affine& plane);
void add_facing_canvas(const Pad& pad);

[[nodiscard]] QWidget* make_colour_panel(const Pad& pad);
[[nodiscard]] QWidget* make_brush_page(const Pad& pad);
[[nodiscard]] QWidget* make_pen_section(Kit& kit);

}  // namespace toile::studio
