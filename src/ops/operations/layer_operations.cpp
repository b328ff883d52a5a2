#include <fmt/format.h>

#include "lookup.h"
#include "registry.h"
#include "sketch/cels.h"
#include "toile/core/text.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/sketch/editing.h"

namespace toile {
namespace {

using namespace sketch;

constexpr std::size_t max_layers = 1000;
constexpr std::size_t max_repeated_points = 5'000'000;

/// Cels keep their order: as frames they follow one another, and as views they go evenly round the Y axis.
void change_kind(Layer& layer, LayerKind kind, const CanvasPart& canvas) {
    if (kind == layer.kind) {
        return;
    }
    if (kind == LayerKind::still && layer.cels.size() > 1) {
        throw Error(fmt::format("the layer '{}' has {} drawings, and a still layer has one: delete the others first",
                                layer.name, layer.cels.size()));
    }
    if (kind == LayerKind::views && canvas.mesh) {
        throw Error("only a flat canvas can have drawings from several sides");
    }
    layer.kind = kind;
    for (std::size_t index = 0; index < layer.cels.size(); ++index) {
        const float angle = 2 * pi * static_cast<float>(index) / static_cast<float>(layer.cels.size());
        Cel& cel = layer.cels[index];
        cel = {.strokes = std::move(cel.strokes)};
        if (kind == LayerKind::frames) {
            cel.frame = static_cast<int>(index);
        } else if (kind == LayerKind::views) {
            cel.seen_from = turn(angle, Vec3::UnitY()) * Vec3::UnitZ();
        }
    }
}

struct LayerChange {
    std::optional<std::string> name;
    std::optional<LayerKind> kind;
    std::optional<bool> visible;
    std::optional<bool> locked;
    std::optional<float> opacity;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "What the list shows"});
        field(self.kind, {.name = "kind", .help = "One drawing, one for each frame, or one for each side"});
        field(self.visible, {.name = "visible", .help = "Whether it is drawn and exported"});
        field(self.locked, {.name = "locked", .help = "Whether its strokes are kept from change"});
        field(self.opacity,
              {.name = "opacity", .help = "From 0 to 1", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
    }

    void apply(Layer& layer, const CanvasPart& canvas) const {
        if (name) {
            layer.name = trimmed(*name);
            if (layer.name.empty() || std::ranges::any_of(layer.name, [](unsigned char c) { return c < ' '; })) {
                throw Error("a layer needs a name of one line");
            }
        }
        change_kind(layer, kind.value_or(layer.kind), canvas);
        layer.visible = visible.value_or(layer.visible);
        layer.locked = locked.value_or(layer.locked);
        layer.opacity = opacity.value_or(layer.opacity);
    }
};

/// The layer that an operation changes.
struct LayerAddress {
    Value canvas;
    std::optional<std::uint32_t> layer;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        field(self.layer, layer_index_parameter);
    }

    /// `change` takes the canvas and the layer's index.
    void edit(Work& work, const auto& change) const {
        edit_part<CanvasPart>(work.scene, canvas_for(work.scene, canvas).id,
                              [&](CanvasPart& part) { change(part, layer_for(part.drawing, layer)); });
    }
};

void insert_layer(Drawing& drawing, std::size_t index, Layer layer) {
    if (index > drawing.layers.size()) {
        throw Error(fmt::format("a layer can go from place 0 to {}, not to {}", drawing.layers.size(), index));
    }
    drawing.layers.insert(drawing.layers.begin() + static_cast<std::ptrdiff_t>(index), std::move(layer));
}

Layer take_layer(Drawing& drawing, std::size_t index) {
    Layer layer = std::move(drawing.layers[index]);
    drawing.layers.erase(drawing.layers.begin() + static_cast<std::ptrdiff_t>(index));
    return layer;
}

struct AddLayer {
    Value canvas;
    LayerChange change;
    std::optional<std::uint32_t> to;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        LayerChange::fields(self.change, field);
        field(self.to, {.name = "to", .help = "Its place, from 0; on top if left out"});
    }

    void run(Work& work) const {
        edit_part<CanvasPart>(work.scene, canvas_for(work.scene, canvas).id, [&](CanvasPart& part) {
            const std::vector<Layer>& layers = part.drawing.layers;
            if (layers.size() >= max_layers) {
                throw Error(fmt::format("a canvas holds at most {} layers", max_layers));
            }
            Layer layer;
            for (std::size_t number = layers.size() + 1;
                 std::ranges::count(layers, layer.name = fmt::format("Layer {}", number), &Layer::name) > 0;) {
                ++number;
            }
            change.apply(layer, part);
            const std::size_t index = to ? *to : layers.size();
            insert_layer(part.drawing, index, std::move(layer));
            work.report.data["layer"] = index;
        });
    }
};

struct SetLayer : LayerAddress {
    LayerChange change;

    static void fields(auto& self, auto&& field) {
        LayerAddress::fields(self, field);
        LayerChange::fields(self.change, field);
    }

    void run(Work& work) const {
        std::string old_name;
        std::string new_name;
        edit(work, [&](CanvasPart& part, std::size_t index) {
            old_name = part.drawing.layers[index].name;
            change.apply(part.drawing.layers[index], part);
            new_name = part.drawing.layers[index].name;
            work.report.data["layer"] = index;
        });
        rename_keys(work.scene, canvas_for(work.scene, canvas).id, "drawing.layers." + old_name,
                    "drawing.layers." + new_name);
    }
};

struct MoveLayer : LayerAddress {
    std::uint32_t to = 0;

    static void fields(auto& self, auto&& field) {
        LayerAddress::fields(self, field);
        field(self.to, {.name = "to", .help = "The place that it has afterwards, from 0", .required = true});
    }

    void run(Work& work) const {
        edit(work, [&](CanvasPart& part, std::size_t index) {
            insert_layer(part.drawing, to, take_layer(part.drawing, index));
        });
        work.report.data["layer"] = to;
    }
};

struct DeleteLayer : LayerAddress {
    void run(Work& work) const {
        edit(work, [&](CanvasPart& part, std::size_t index) {
            check_unlocked(take_layer(part.drawing, index));
            if (part.drawing.layers.empty()) {
                throw Error("a canvas needs a layer: add another before you delete this one");
            }
            work.report.data["layer"] = index == 0 ? 0 : index - 1;
        });
    }
};

struct CelChange {
    std::optional<int> frame;
    std::optional<int> hold;
    std::optional<Vec3> seen_from;

    static void fields(auto& self, auto&& field) {
        field(self.frame,
              {.name = "frame", .help = "In a layer of frames: where it comes on", .minimum = 0, .maximum = 1e6});
        field(self.hold,
              {.name = "hold", .help = "Frames that it stays; with 0, until the next", .minimum = 0, .maximum = 1e6});
        field(self.seen_from,
              {.name = "seen_from", .help = "In a layer of views: the direction to the eye, in the canvas's frame"});
    }

    /// A still layer becomes one of the kind that these fields are for.
    void fit_kind(Layer& layer, const CanvasPart& canvas) const {
        if (layer.kind == LayerKind::still) {
            change_kind(layer, seen_from ? LayerKind::views : LayerKind::frames, canvas);
        }
        if (layer.kind == LayerKind::views ? frame || hold : seen_from.has_value()) {
            throw Error(
                fmt::format("the layer '{}' has a drawing for each {}", layer.name,
                            layer.kind == LayerKind::views ? "side, not for each frame" : "frame, not for each side"));
        }
    }

    void apply(Cel& cel) const {
        if (seen_from && seen_from->isZero(1e-12F)) {
            throw Error("a direction cannot be [0, 0, 0]");
        }
        cel.frame = frame.value_or(cel.frame);
        cel.hold = hold.value_or(cel.hold);
        cel.seen_from = seen_from ? seen_from->stableNormalized() : cel.seen_from;
    }
};

/// With numbers of their own.
StrokeList copy_of(const StrokeList& source, Drawing& drawing) {
    std::vector<Stroke> strokes;
    source.for_each([&](const StrokeView& stroke) { strokes.emplace_back(stroke); });
    renumber(strokes, drawing);
    StrokeList copy;
    copy.append(strokes);
    return copy;
}

/// The strokes stay where they are in the world.
void move_origin(Scene& scene, ObjectId canvas, const Vec2& to) {
    const Vec3 shift(to.x(), to.y(), 0);
    edit_part<CanvasPart>(scene, canvas, [&](CanvasPart& part) {
        for (Layer& layer : part.drawing.layers) {
            for (Cel& cel : layer.cels) {
                cel.strokes.rewrite([&](const StrokeView& stroke) {
                    return std::optional(
                        std::vector{transformed(stroke, Affine(Eigen::Translation3f(-shift)), nullptr)});
                });
            }
        }
    });
    Object moved = scene.at(canvas);
    moved.transform.translation = moved.transform.matrix() * shift;
    scene.replace(std::move(moved));
}

struct AddCel : LayerAddress {
    CelChange change;
    std::optional<std::uint32_t> copy;
    std::optional<Vec2> about;

    static void fields(auto& self, auto&& field) {
        LayerAddress::fields(self, field);
        CelChange::fields(self.change, field);
        field(self.copy, {.name = "copy", .help = "A drawing of the layer to start from, counted from 0"});
        field(self.about, {.name = "about",
                           .help = "With `seen_from`: the point that the sides turn about. The canvas's origin and "
                                   "sheet move there, and its strokes stay",
                           .quantity = Quantity::length,
                           .minimum = -1000,
                           .maximum = 1000});
    }

    void run(Work& work) const {
        if (about && !change.seen_from) {
            throw Error("only sides turn about a point: say from which the new drawing is seen (seen_from)");
        }
        edit(work, [&](CanvasPart& part, std::size_t index) {
            Layer& open = part.drawing.layers[index];
            check_unlocked(open);
            change.fit_kind(open, part);
            if (open.kind == LayerKind::views && !change.seen_from) {
                throw Error("say from which side the new drawing is seen (seen_from)");
            }
            Cel cel;
            if (open.kind == LayerKind::frames) {
                cel.frame = open.cels.back().frame + std::max(open.cels.back().hold, 1);
            }
            change.apply(cel);
            if (copy) {
                cel.strokes = copy_of(open.cels[*cel_for(open, copy, 0)].strokes, part.drawing);
            }
            work.report.data["cel"] = insert_cel(open, std::move(cel));
        });
        if (about) {
            move_origin(work.scene, canvas_for(work.scene, canvas).id, *about);
        }
    }
};

struct RepeatCels : LayerAddress {
    std::optional<int> until;

    static void fields(auto& self, auto&& field) {
        LayerAddress::fields(self, field);
        field(self.until,
              {.name = "until",
               .help = "The last frame. Left out, the scene's; or one more round, if the layer reaches that",
               .minimum = 0,
               .maximum = 1e6});
    }

    void run(Work& work) const {
        const int scene_end = last_frame(work.scene);
        edit(work, [&](CanvasPart& part, std::size_t index) {
            Layer& open = part.drawing.layers[index];
            check_unlocked(open);
            if (open.kind != LayerKind::frames) {
                throw Error(fmt::format("the layer '{}' is not animated frame by frame", open.name));
            }
            const int end = open.cels.back().frame + std::max(open.cels.back().hold, 1) - 1;
            const int period = end + 1 - open.cels.front().frame;
            const int last = until.value_or(scene_end > end ? scene_end : end + period);
            if (last <= end) {
                throw Error(fmt::format("the layer '{}' lasts until frame {} already", open.name, end));
            }
            std::size_t points = 0;
            // The copies join the list, so each round is made from the one before.
            for (std::size_t source = 0; source < open.cels.size(); ++source) {
                Cel cel = open.cels[source];
                cel.frame += period;
                if (cel.frame > last) {
                    break;
                }
                cel.strokes.for_each([&](const StrokeView& stroke) { points += stroke.points.size(); });
                if (points > max_repeated_points) {
                    throw Error(fmt::format("the copies would have more than {} points: repeat for fewer frames",
                                            max_repeated_points));
                }
                cel.hold = std::min(cel.hold, last + 1 - cel.frame);
                cel.strokes = copy_of(cel.strokes, part.drawing);
                insert_cel(open, std::move(cel));
            }
            work.report.data["cels"] = open.cels.size();
        });
    }
};

struct CelAddress : LayerAddress {
    std::optional<std::uint32_t> cel;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        LayerAddress::fields(self, field);
        field(self.cel, cel_index_parameter);
        field(self.time, seen_time_parameter);
    }

    [[nodiscard]] std::size_t cel_in(const Layer& open, const Scene& scene) const {
        check_unlocked(open);
        const int frame = frame_at(scene, time);
        if (const std::optional<std::size_t> shown = cel_for(open, cel, frame)) {
            return *shown;
        }
        throw Error(fmt::format("the layer '{}' has no drawing at frame {}", open.name, frame));
    }
};

struct SetCel : CelAddress {
    CelChange change;

    static void fields(auto& self, auto&& field) {
        CelAddress::fields(self, field);
        CelChange::fields(self.change, field);
    }

    void run(Work& work) const {
        edit(work, [&](CanvasPart& part, std::size_t index) {
            Layer& open = part.drawing.layers[index];
            const std::size_t place = cel_in(open, work.scene);
            if (change.frame || change.hold || change.seen_from) {
                change.fit_kind(open, part);
            }
            Cel changed = std::move(open.cels[place]);
            open.cels.erase(open.cels.begin() + static_cast<std::ptrdiff_t>(place));
            change.apply(changed);
            std::size_t now = insert_cel(open, std::move(changed));
            if (open.kind == LayerKind::views && now > place) {
                const auto first = open.cels.begin() + static_cast<std::ptrdiff_t>(place);
                std::rotate(first, first + static_cast<std::ptrdiff_t>(now - place),
                            first + static_cast<std::ptrdiff_t>(now - place + 1));
                now = place;
            }
            work.report.data["cel"] = now;
        });
    }
};

struct DeleteCel : CelAddress {
    void run(Work& work) const {
        edit(work, [&](CanvasPart& part, std::size_t index) {
            std::vector<Cel>& cels = part.drawing.layers[index].cels;
            const std::size_t place = cel_in(part.drawing.layers[index], work.scene);
            if (cels.size() == 1) {
                cels.front().strokes = {};
            } else {
                cels.erase(cels.begin() + static_cast<std::ptrdiff_t>(place));
            }
            work.report.data["cel"] = place == 0 ? 0 : place - 1;
        });
    }
};

}  // namespace

std::vector<Operation> layer_operations() {
    return {
        define<AddLayer>({.name = "add_layer", .title = "Add layer", .help = "Adds an empty layer. Reports `layer`."}),
        define<SetLayer>({.name = "set_layer",
                          .title = "Change layer",
                          .help = "Renames, hides, locks or fades a layer, or changes its kind. Reports `layer`.",
                          .keys = true}),
        define<MoveLayer>({.name = "move_layer",
                           .title = "Move layer",
                           .help = "Moves a layer up or down among the others. Reports `layer`."}),
        define<DeleteLayer>({.name = "delete_layer",
                             .title = "Delete layer",
                             .help = "Removes a layer with its strokes. Reports `layer`: the one beneath."}),
        define<AddCel>({.name = "add_cel",
                        .title = "Add drawing",
                        .help = "Adds a drawing to a layer, for a frame (else the next) or for a side. A still layer "
                                "becomes one of frames or of views. Reports `cel`."}),
        define<RepeatCels>({.name = "repeat_cels",
                            .title = "Repeat drawings",
                            .help = "Follows the drawings of a layer of frames with copies of them, round after round. "
                                    "Reports `cels`: how many it has afterwards."}),
        define<SetCel>({.name = "set_cel",
                        .title = "Change drawing",
                        .help = "Sets a drawing's frame, hold or side. Reports `cel`: its place afterwards."}),
        define<DeleteCel>({.name = "delete_cel",
                           .title = "Delete drawing",
                           .help = "Removes a drawing from a layer, or empties its only one. Reports `cel`: the one "
                                   "before."})};
}

}  // namespace toile
