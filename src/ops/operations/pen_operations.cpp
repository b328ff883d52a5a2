#include <fmt/format.h>

#include "lookup.h"
#include "registry.h"
#include "sketch/brushes.h"
#include "sketch/cels.h"
#include "sketch/new_canvas.h"
#include "toile/io/pen_file.h"

namespace toile {
namespace {

using namespace sketch;

/// A stabiliser's length is in the pixels of a view of this many a side.
constexpr int view_side = 1000;
/// In halves of the view, from its middle. A pen may run off the picture, but from this far out it would draw a spike.
constexpr float pen_reach = 4;

bool is_in_reach(const PenSample& sample) {
    return sample.pixel.cwiseAbs().maxCoeff() <= pen_reach;
}

/// Samples far apart may both miss facets that lie between them: the pen is led over those.
void add_crossing(WetStroke& wet, const PenSample& from, const PenSample& to, const Support& support,
                  const View& view) {
    constexpr float step_pixels = 6;
    const int steps = static_cast<int>((to.pixel - from.pixel).norm() / step_pixels);
    if (!support.facets || steps < 2 || spot_under(support, view, from.pixel) || spot_under(support, view, to.pixel)) {
        return;
    }
    for (int step = 1; step < steps; ++step) {
        const float share = static_cast<float>(step) / static_cast<float>(steps);
        wet.add({.pixel = from.pixel + share * (to.pixel - from.pixel),
                 .pressure = std::lerp(from.pressure, to.pressure, share),
                 .tilt = from.tilt + share * (to.tilt - from.tilt),
                 .seconds = std::lerp(from.seconds, to.seconds, double{share})},
                view);
    }
}

/// It has no points if the pen never met the canvas.
Stroke replayed(std::span<const PenSample> samples, const Brush& brush, const Support& support, const View& view) {
    Stroke whole;
    for (auto first = std::ranges::find_if(samples, is_in_reach); first != samples.end();) {
        const auto end = std::find_if_not(first, samples.end(), is_in_reach);
        WetStroke wet(brush, support);
        std::optional<PenSample> last;
        for (PenSample sample : std::span(first, end)) {
            sample.pixel = view_side / 2.0F * Vec2(1 + sample.pixel.x(), 1 - sample.pixel.y());
            add_crossing(wet, last.value_or(sample), sample, support, view);
            wet.add(sample, view);
            last = sample;
        }
        Stroke run = wet.finished();
        if (wet.full() || whole.points.size() + run.points.size() > max_stroke_points) {
            throw Error(fmt::format("a stroke would have more than {} points: split it", max_stroke_points));
        }
        if (!whole.points.empty() && !run.points.empty()) {
            run.points[0].begins = 1;
            std::ranges::for_each(run.points, [&](Point& point) { point.time += whole.points.back().time; });
        }
        whole.head = run.head;
        whole.points.insert(whole.points.end(), run.points.begin(), run.points.end());
        first = std::find_if(end, samples.end(), is_in_reach);
    }
    return whole;
}

struct Draw {
    Value canvas;
    std::string pen;
    Camera camera;
    Value brush;
    CelChoice where;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, {.name = "canvas",
                            .help = "The name or id of a canvas, or of a body, character, garment or cloth to draw on",
                            .required = true});
        field(self.pen, {.name = "pen",
                         .help = "A CSV file of `stroke,x,y,pressure`; x and y run from -1 to 1 over a square view",
                         .required = true});
        field(self.camera, {.name = "camera", .help = "That view", .required = true});
        field(self.brush, {.name = "brush",
                           .help = "As for `draw_stroke`, but with no taper or stabiliser unless it gives them. Ink's "
                                   "width is in proportion to the pressure"});
        CelChoice::fields(self.where, field);
    }

    [[nodiscard]] Brush plain_brush() const {
        Value given = brush.is<std::string>() ? Value::Record{{"medium", brush}} : brush;
        const bool ink = brush_for(given).style.medium == Medium::ink;
        for (const auto& [name, value] : {std::pair("taper", 0), {"stabiliser", 0}, {"thinning", 1}}) {
            if ((given.is_null() || given.find(name) == nullptr) && (ink || value == 0)) {
                given[name] = value;
            }
        }
        return brush_for(given);
    }

    /// The canvas itself, or the one that lies on the object, which is made if there is none.
    [[nodiscard]] ObjectId open_canvas(Work& work) const {
        const Object& object = object_for(work.scene, canvas);
        if (object.as<CanvasPart>()) {
            return object.id;
        }
        return add_canvas(work, Value::Record{{"on", object.id}});
    }

    void check_reach(const PenFile& file, Report& report) const {
        std::ptrdiff_t all = 0;
        std::ptrdiff_t within = 0;
        for (const auto& samples : file.strokes) {
            all += std::ssize(samples);
            within += std::ranges::count_if(samples, is_in_reach);
        }
        if (10 * within < all) {
            throw Error("x and y run from -1 to 1 over the view, and these lie far outside it; are they pixels?", pen);
        }
        if (within < all) {
            report.warnings.push_back(
                fmt::format("{}: {} of {} samples lie too far outside the view to be drawn", pen, all - within, all));
        }
    }

    void run(Work& work) const {
        const Brush tip = plain_brush();
        const PenFile file = read_pen_file(pen);
        for (const std::string& warning : file.warnings) {
            work.report.warnings.push_back(pen + ": " + warning);
        }
        check_reach(file, work.report);
        const ObjectId id = open_canvas(work);
        const Object& object = work.scene.at(id);
        OpenCel cel(work.scene, object, where);
        const Support support = support_of(placed_canvas(work.scene, object, where.time), camera, cel.layer().kind);
        std::vector<Stroke> strokes;
        for (const auto& samples : file.strokes) {
            work.context.progress.check();
            if (Stroke stroke = replayed(samples, tip, support, {camera, {view_side, view_side}});
                !stroke.points.empty()) {
                strokes.push_back(std::move(stroke));
            }
        }
        if (strokes.size() < file.strokes.size()) {
            work.report.warnings.push_back(
                fmt::format("{} of {} strokes left no mark on '{}': they miss it, or it is seen edge-on",
                            file.strokes.size() - strokes.size(), file.strokes.size(), object.name));
        }
        work.report.data = Value::Record{{"strokes", strokes.size()}, {"canvas", id}};
        work.report.data["ids"] = cel.append(std::move(strokes));
        cel.store(work.scene);
    }
};

}  // namespace

std::vector<Operation> pen_operations() {
    return {define<Draw>({.name = "draw",
                          .title = "Draw from a pen file",
                          .help = "Replays recorded pen samples onto a canvas. Reports how many `strokes` met it, "
                                  "their `ids`, and the `canvas`.",
                          .slow = true})};
}

}  // namespace toile
