#pragma once

#include "canvases/easel.h"
#include "widgets/controls.h"

namespace toile::studio {

class SelectedStrokes;

void add_stroke_actions(Easel& easel, SelectedStrokes& selected);
void add_new_canvas_actions(Easel& easel);
void add_canvas_actions(Easel& easel);

[[nodiscard]] std::unique_ptr<Tool> make_select_tool(Easel& easel, SelectedStrokes& selected);
[[nodiscard]] std::unique_ptr<Tool> make_canvas_tool(Easel& easel);
[[nodiscard]] std::unique_ptr<Tool> make_pull_canvas_tool(Easel& easel, SelectedStrokes& selected);
/// The controls that restyle the selected strokes, and the actions that do.
[[nodiscard]] QWidget* make_style_bar(Easel& easel, SelectedStrokes& selected);
void add_style_actions(Easel& easel, SelectedStrokes& selected, QMenu* menu);

/// It adds its action, and shows the drawing as far as it had got while that is on.
[[nodiscard]] std::unique_ptr<Layer> make_replay(Easel& easel, QWidget*& controls);

class Flipbook;

[[nodiscard]] QWidget* make_canvas_page(Easel& easel);
/// These two add their own actions.
[[nodiscard]] QWidget* make_layer_page(Easel& easel, Flipbook& flipbook);
[[nodiscard]] QWidget* make_view_page(Easel& easel, QWidget* replay_controls);

/// A fade that is whole from where the camera sees the frame's origin, and gone well to the side of that.
[[nodiscard]] sketch::Fade fade_from(const Affine& world_from_canvas, const Camera& camera);
/// With one of its two angles set, and the other pushed along if they would cross.
[[nodiscard]] sketch::Fade with_angle(sketch::Fade fade, float sketch::Fade::* member, double angle);

/// Offers names in a menu at the pointer, and gives the index of the one that is picked.
[[nodiscard]] std::optional<std::size_t> pick_name(const Easel& easel, const QString& title, const QStringList& names);

/// A button that opens a menu, with an icon alone if `text` is empty.
[[nodiscard]] QToolButton* button_for_menu(QMenu* menu, const char* icon_name, const QString& text = {});
/// Buttons for the actions of these ids, side by side. A null id is a stretch.
[[nodiscard]] QWidget* make_action_row(const Easel& easel, std::initializer_list<const char*> ids);

/// A page that keeps up with the scene and the desk while it can be seen.
class EaselPage : public Page {
protected:
    explicit EaselPage(Easel& easel);

    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    Easel& easel_;
    Editor& editor_;
    Desk& desk_;
};

}  // namespace toile::studio
