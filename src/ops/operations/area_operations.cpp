#include <fmt/format.h>

#include "lookup.h"
#include "registry.h"
#include "sketch/cels.h"
#include "sketch/chosen.h"
#include "toile/sketch/editing.h"
#include "toile/sketch/regions.h"
#include "toile/sketch/strips.h"

namespace toile {
namespace {

using namespace sketch;

struct EraseStrokes {
    Value canvas;
    CelChoice cel;
    ViewChoice view;
    Value path;
    float radius = 8;
    bool whole = false;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        CelChoice::fields(self.cel, field);
        ViewChoice::fields(self.view, field);
        field(self.path, {.name = "path",
                          .help = "Where the eraser goes: x, y, x, y and so on, in pixels from the top left",
                          .required = true});
        field(self.radius, {.name = "radius", .help = "Of the eraser, in pixels", .minimum = 0.01, .maximum = 1e4});
        field(self.whole, {.name = "whole", .help = "Whether all of each stroke that it touches goes"});
    }

    void run(Work& work) const {
        Sweep sweep{.view = view.view(), .radius = radius};
        for (const Vec3& pixel : read_points(path, "path", 2)) {
            sweep.path.emplace_back(pixel.head<2>());
        }
        const Object& target = canvas_for(work.scene, canvas);
        OpenCel open(work.scene, target, cel);
        const Support support = support_of(placed_canvas(work.scene, target, cel.time), view.camera, open.layer().kind);
        const std::size_t changed = (whole ? erase_whole : erase_parts)(open.strokes(), support, sweep);
        if (changed > 0) {
            open.store(work.scene);
        }
        work.report.data["changed"] = changed;
    }
};

/// By the even-odd rule.
bool covers(const StrokeView& region, const Vec2& point) {
    bool inside = false;
    for_each_run(region.points, [&](std::span<const Point> loop) {
        Vec2 last = loop.back().spot.at.head<2>() - point;
        for (const Point& corner : loop) {
            const Vec2 next = corner.spot.at.head<2>() - point;
            if ((last.y() > 0) != (next.y() > 0) && (last.x() * next.y() > last.y() * next.x()) == (next.y() > 0)) {
                inside = !inside;
            }
            last = next;
        }
    });
    return inside;
}

struct FillRegion {
    Value canvas;
    CelChoice cel;
    bool new_cel = false;
    Vec2 point = Vec2::Zero();
    float gap = 0;
    Style style;

    static void fields(auto& self, auto&& field) {
        FieldInfo inside = place_parameter("point", "In the area, in the canvas's frame");
        inside.required = true;
        field(self.canvas, canvas_parameter);
        CelChoice::fields(self.cel, field);
        field(self.new_cel, new_cel_parameter);
        field(self.point, inside);
        field(self.gap, {.name = "gap",
                         .help = "Narrower gaps between the lines count as shut",
                         .quantity = Quantity::length,
                         .minimum = 0,
                         .maximum = 1000});
        field(self.style, {.name = "style", .help = "Its colour and opacity"});
    }

    void run(Work& work) const {
        OpenCel open(work.scene, canvas_for(work.scene, canvas), cel, new_cel);
        check_holds_regions(open.part());
        Stroke region = filled(bounding(open, frame_at(work.scene, cel.time)), point, gap, style);
        open.admit({&region, 1});
        put_low(region, open.strokes());
        work.report.data["stroke"] = region.head.id;
        open.store(work.scene);
    }

    /// All that shows with the cel, so that a layer of colour can lie under a layer of lines.
    [[nodiscard]] static std::vector<StrokeView> bounding(OpenCel& open, int frame) {
        std::vector<StrokeView> strokes;
        const auto add = [&](const StrokeView& stroke) { strokes.push_back(stroke); };
        for (const Layer& layer : open.part().drawing.layers) {
            if (&layer == &open.layer()) {
                open.strokes().for_each(add);
            } else if (layer.visible && layer.kind != LayerKind::views && open.layer().kind != LayerKind::views) {
                if (const std::optional<std::size_t> shown = cel_at(layer, frame)) {
                    layer.cels[*shown].strokes.for_each(add);
                }
            }
        }
        return strokes;
    }

    /// Under all that it can be, but on any area that would hide it.
    void put_low(const Stroke& region, StrokeList& strokes) const {
        const Head* beneath = nullptr;
        strokes.for_each([&](const StrokeView& stroke) {
            beneath = stroke.head.form == Form::region && covers(stroke, point) ? &stroke.head : beneath;
        });
        if (beneath == nullptr) {
            put_beneath({&region, 1}, strokes);
            return;
        }
        strokes.rewrite([&](const StrokeView& stroke) {
            return &stroke.head == beneath ? std::optional(std::vector{Stroke(stroke), region}) : std::nullopt;
        });
    }
};

std::size_t triangles_of(std::span<const StrokeView> strokes) {
    std::size_t triangles = 0;
    Strips strips;
    for (const StrokeView& stroke : strokes) {
        strips.clear();
        add_flat_strip(stroke, strips);
        triangles += strips.triangles.size();
    }
    return triangles;
}

struct MergeStrokes : StrokesAddress {
    void run(Work& work) const {
        ChosenStrokes chosen = chosen_in(work.scene);
        check_holds_regions(chosen.part());
        if (!chosen.share_a_cel()) {
            throw Error("strokes can be merged only within one drawing of one layer");
        }
        check_editable(chosen.part().drawing.layers[chosen.found().front().layer]);
        const std::vector<StrokeView> before = chosen.views();
        const Head& top = before.back().head;
        Stroke region = merged(before);
        region.head.id = take_id(chosen.part().drawing);
        region.head.group = top.group;
        region.head.started = top.started;
        chosen.rewrite(
            [&](const StrokeView& stroke) { return stroke.head.id == top.id ? std::optional(region) : std::nullopt; });
        if (std::ranges::any_of(before,
                                [&](const auto& stroke) { return stroke.head.style.colour != top.style.colour; })) {
            work.report.warnings.emplace_back("the strokes had several colours, and now have that of the uppermost");
        }
        if (std::ranges::any_of(before, [](const auto& stroke) {
                return stroke.head.style.medium != Medium::ink || stroke.head.style.opacity < 1;
            })) {
            work.report.warnings.emplace_back(
                "a region is of one even colour: the strokes' grain and overlaps are gone");
        }
        work.report.data["stroke"] = region.head.id;
        work.report.data["triangles_before"] = triangles_of(before);
        work.report.data["triangles_after"] = triangles_of(std::array{region.view()});
        chosen.store(work.scene);
    }
};

}  // namespace

std::vector<Operation> area_operations() {
    return {define<EraseStrokes>({.name = "erase_strokes",
                                  .title = "Erase",
                                  .help = "Erases along a path on the screen, in one drawing. Reports `changed`: how "
                                          "many strokes."}),
            define<FillRegion>({.name = "fill_region",
                                .title = "Fill",
                                .help = "Fills the area around a point that the strokes of a plane's visible layers "
                                        "enclose. It goes under the lines. Reports `stroke`."}),
            define<MergeStrokes>({.name = "merge_strokes",
                                  .title = "Merge strokes",
                                  .help = "Replaces strokes on a plane by the one area that they cover, in the style "
                                          "of the uppermost. Reports `stroke`, `triangles_before` and "
                                          "`triangles_after`."})};
}

}  // namespace toile
