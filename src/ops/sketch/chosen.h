#pragma once

#include <functional>

#include "sketch/canvases.h"

namespace toile {

/// Some strokes of a canvas, in any of its layers, and a copy of that canvas in which to change them.
/// The scene changes only at `store`.
class ChosenStrokes {
public:
    struct Found {
        std::size_t layer;
        std::size_t cel;
        std::size_t chunk;
        sketch::StrokeView stroke;  ///< as it was when it was chosen
    };

    /// Throws Error if there are no ids, or one that the canvas lacks.
    ChosenStrokes(const Object& canvas, std::vector<sketch::StrokeId> ids);

    /// Takes in the other strokes of their groups.
    void add_their_groups();

    /// From the lowest.
    [[nodiscard]] const std::vector<Found>& found() const { return found_; }
    [[nodiscard]] std::vector<sketch::StrokeView> views() const;
    [[nodiscard]] std::vector<sketch::Stroke> copies() const;
    [[nodiscard]] bool share_a_cel() const;
    /// Around their centre lines, in the canvas's frame.
    [[nodiscard]] Box box(const sketch::Facets* facets) const;

    /// Puts what `change` gives, which may be nothing, in the place of each. Only the chunks that hold them are read.
    /// It may be called once. Throws Error at a locked or hidden layer.
    void rewrite(const std::function<std::optional<sketch::Stroke>(const sketch::StrokeView&)>& change);
    /// The same, for a change to their heads alone.
    void rewrite_heads(const std::function<void(sketch::Head&)>& change);
    void remove();

    [[nodiscard]] CanvasPart& part() { return part_; }
    [[nodiscard]] const CanvasPart& part() const { return part_; }
    void store(Scene& scene) const;

private:
    void find();

    ObjectId canvas_;
    std::shared_ptr<const Part> original_;  ///< keeps the views alive
    CanvasPart part_;
    std::vector<sketch::StrokeId> ids_;  ///< in rising order
    std::vector<Found> found_;
};

/// The strokes that an operation works on.
struct StrokesAddress {
    Value canvas;
    std::vector<sketch::StrokeId> strokes;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        field(self.strokes, {.name = "strokes", .help = "Their ids", .required = true});
    }
    [[nodiscard]] ChosenStrokes chosen_in(const Scene& scene) const { return {canvas_for(scene, canvas), strokes}; }
};

}  // namespace toile
