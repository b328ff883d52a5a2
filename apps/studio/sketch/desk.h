#pragma once

#include "toile/scene/canvas_part.h"
#include "toile/sketch/pen.h"
#include "window/workspace.h"

namespace toile::studio {

/// What the parts of the Sketch workspace share: where strokes go, which are selected, and the brush. It keeps itself
/// true to the scene through every edit and undo, before any listener that was added after it hears of them.
class Desk final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Desk)

public:
    explicit Desk(const Studio& studio);

    /// The canvas, the layer, the cel or the selected strokes are others now. Edits to them do not send it.
    Signal<> changed;
    Signal<> brush_changed;
    Signal<> open_changed;

    /// Whether the Sketch workspace is the one that shows.
    [[nodiscard]] bool is_open() const { return open_; }
    void set_open(bool open);

    /// The canvas that was selected last; 0, and null, only if the scene has none.
    [[nodiscard]] ObjectId canvas() const { return canvas_; }
    [[nodiscard]] const CanvasPart* part() const;
    /// Selects it in the editor too. Each canvas remembers its layer.
    void choose_canvas(ObjectId canvas);

    /// The uppermost, until another is chosen.
    [[nodiscard]] std::size_t layer() const { return layer_; }
    [[nodiscard]] const sketch::Layer* active_layer() const;
    void choose_layer(std::size_t layer);

    /// Of a layer of frames, the one that shows now: nothing in a gap. Of a layer of views, the one that was chosen.
    [[nodiscard]] std::optional<std::size_t> cel() const { return cel_; }
    void choose_cel(std::size_t cel);
    /// That cel's; null where there is none.
    [[nodiscard]] const sketch::StrokeList* strokes() const;
    /// The number of the frame that shows.
    [[nodiscard]] int frame_number() const;

    /// On the active canvas. Those that are deleted drop out, and another canvas starts with none.
    [[nodiscard]] const std::vector<sketch::StrokeId>& selected() const { return selected_; }
    void select(std::vector<sketch::StrokeId> strokes);

    /// Its width is in pixels of the screen: each stroke turns that into metres where it begins.
    [[nodiscard]] const sketch::Brush& brush() const { return brush_; }
    void set_brush(const sketch::Brush& brush);

    /// The active layer as a pen finds it through a camera; nothing if the canvas does not show.
    [[nodiscard]] std::optional<sketch::Support> support(const Camera& camera) const;

    /// A call with `canvas` added, and one with `layer`, `cel` and `time` as well.
    [[nodiscard]] Call canvas_call(const char* operation, Value::Record parameters = {}) const;
    [[nodiscard]] Call cel_call(const char* operation, Value::Record parameters = {}) const;

private:
    void settle(bool tell);
    void drop_lost_strokes();

    Editor& editor_;
    bool open_ = false;
    ObjectId canvas_ = 0;
    std::size_t layer_ = 0;
    std::optional<std::size_t> cel_;
    std::map<ObjectId, std::size_t> chosen_layers_;
    std::map<std::pair<ObjectId, std::size_t>, std::size_t> chosen_cels_;
    std::vector<sketch::StrokeId> selected_;
    sketch::Brush brush_;
};

}  // namespace toile::studio
