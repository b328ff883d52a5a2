#include <fmt/format.h>

#include "registry.h"
#include "sketch/brushes.h"
#include "sketch/cels.h"
#include "sketch/clips.h"

namespace toile {
namespace {

using namespace sketch;

struct CopyStrokes : StrokesAddress {
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        StrokesAddress::fields(self, field);
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        const PlacedCanvas placed = placed_canvas(work.scene, canvas_for(work.scene, canvas), time);
        work.report.data["clip"] = clip_of(chosen_in(work.scene), *placed.shown);
    }
};

struct PasteStrokes {
    Value canvas;
    CelChoice cel;
    Value clip;
    Value offset;
    Value at;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        CelChoice::fields(self.cel, field);
        field(self.clip, {.name = "clip", .help = "What `copy_strokes` reported, or its JSON text", .required = true});
        field(self.offset, {.name = "offset", .help = "`[x, y]` or `[x, y, z]`, in the canvas's frame"});
        field(self.at, {.name = "at", .help = "Where their middle goes; else they are where they were"});
    }

    void run(Work& work) const {
        Pasting pasting;
        if (!offset.is_null()) {
            pasting.offset = read_points(Value::List{offset}, "offset", 3).front();
        }
        if (!at.is_null()) {
            pasting.at = read_points(Value::List{at}, "at", 3).front();
        }
        const Object& target = canvas_for(work.scene, canvas);
        OpenCel open(work.scene, target, cel);
        const auto facets = facets_of(work.scene, target, cel.time);
        work.report.data["strokes"] =
            open.append(strokes_of_clip(clip, pasting, open.part(), facets.get(), work.report));
        open.store(work.scene);
    }
};

struct TransferStrokes : StrokesAddress {
    Value to;
    CelChoice cel;
    ViewChoice view;
    bool keep = false;

    static void fields(auto& self, auto&& field) {
        StrokesAddress::fields(self, field);
        field(
            self.to,
            {.name = "to", .help = "The canvas that they go to; `layer` and `cel` are of that one", .required = true});
        CelChoice::fields(self.cel, field);
        ViewChoice::fields(self.view, field);
        field(self.keep, {.name = "keep", .help = "Whether they also stay where they were"});
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        const Object& source = canvas_for(before, canvas);
        const Object& target = canvas_for(before, to);
        if (source.id == target.id) {
            throw Error(fmt::format("the strokes are on '{}' already: choose another canvas", target.name));
        }
        const ChosenStrokes chosen = chosen_in(before);
        const Drawing& drawing = chosen.part().drawing;
        OpenCel open(before, target, cel);
        const PlacedCanvas placed = placed_canvas(before, source, cel.time);
        const Support onto = support_of(placed_canvas(before, target, cel.time), view.camera, open.layer().kind);

        std::vector<Stroke> arrived;
        std::vector<StrokeId> left;
        for (const ChosenStrokes::Found& each : chosen.found()) {
            work.context.progress.check();
            if (each.stroke.head.form == Form::region) {
                check_holds_regions(open.part());
            }
            const Support from = support_of(placed, view.camera, drawing.layers[each.layer].kind);
            const Stroke seen = with_seen_widths(each.stroke, *placed.shown);
            if (Stroke stroke = transferred(seen.view(), from, onto, view.view()); !stroke.points.empty()) {
                carry_texture(stroke.head.style, drawing.textures, open.part().drawing);
                arrived.push_back(std::move(stroke));
                left.push_back(each.stroke.head.id);
            }
        }
        if (arrived.empty()) {
            throw Error(fmt::format(
                "from here, '{}' is seen edge-on or is not in line with the strokes: turn the view, or move the canvas",
                target.name));
        }
        if (const std::size_t missed = chosen.found().size() - left.size(); missed > 0) {
            work.report.warnings.push_back(
                fmt::format("{} of the strokes miss '{}' from here, and stay where they were", missed, target.name));
        }
        work.report.data["strokes"] = open.append(std::move(arrived), keep ? Start::now : Start::as_before);
        open.store(work.scene);
        if (!keep) {
            ChosenStrokes gone(source, left);
            gone.remove();
            gone.store(work.scene);
        }
    }
};

}  // namespace

std::vector<Operation> copying_operations() {
    return {define<CopyStrokes>({.name = "copy_strokes",
                                 .title = "Copy strokes",
                                 .help = "Reports `clip`: strokes with their groups and brush textures, as JSON for "
                                         "any canvas of any scene.",
                                 .edits = false}),
            define<PasteStrokes>({.name = "paste_strokes",
                                  .title = "Paste strokes",
                                  .help = "Adds the strokes of a clip. From another shape, they are flattened or "
                                          "pressed onto this one. Reports `strokes`."}),
            define<TransferStrokes>({.name = "transfer_strokes",
                                     .title = "Transfer strokes",
                                     .help = "Moves strokes to another canvas, where they look the same from a view. "
                                             "What misses that canvas is left out. Reports `strokes`."})};
}

}  // namespace toile
