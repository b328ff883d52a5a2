#pragma once

#include <QPixmap>

#include "canvases/easel.h"
#include "toile/tools/stroke_editing.h"

namespace toile::studio {

/// Finds strokes for the desk's selection, and keeps that to what can be edited: the strokes that show on the active
/// canvas's unlocked layers. A layer of views stands apart from the rest, and counts only while it is the active one.
class SelectedStrokes final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::SelectedStrokes)

public:
    explicit SelectedStrokes(Easel& easel);

    /// The selection, or the strokes in it, have changed.
    Signal<> changed;

    /// From the lowest. They last until the scene changes.
    [[nodiscard]] std::span<const sketch::StrokeView> strokes() const { return strokes_; }
    [[nodiscard]] std::optional<StrokeBox> box(const Camera& camera) const;
    /// A call with `canvas` and `strokes` added.
    [[nodiscard]] Call call(const char* operation, Value::Record parameters = {}) const;

    /// The stroke under the pointer. One on another canvas makes that the active one, if `may_leave`.
    [[nodiscard]] std::optional<sketch::StrokeView> find(const Pointer& pointer, bool may_leave);

    /// These take groups whole. With Shift, a click adds a stroke or takes it out, and a lasso adds.
    void click(const Pointer& pointer);
    void lasso(const View& view, std::span<const Vec2> loop, bool adds);
    void select_all();

    /// A thin line along each of them.
    void paint_marked(QPainter& painter, const View& view);

private:
    [[nodiscard]] sketch::StrokeList editable() const;
    void refresh();
    void draw_marked(QPainter& painter, const View& view, const sketch::Support& support) const;

    Easel& easel_;
    Desk& desk_;
    sketch::StrokeList held_;  ///< that `strokes_` lie in
    std::vector<sketch::StrokeView> strokes_;
    std::optional<StrokeBox> box_;
    std::vector<std::pair<View, QPixmap>> marked_;
};

}  // namespace toile::studio
