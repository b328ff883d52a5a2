#include "toile/scene/replay.h"

#include "toile/scene/canvas_part.h"

namespace toile {
namespace {

using sketch::Point;
using sketch::Stroke;
using sketch::StrokeView;

double finish_of(const StrokeView& stroke) {
    return static_cast<double>(stroke.head.started) + std::max(stroke.points.back().time, 0.0F);
}

void cut_short(sketch::StrokeList& strokes, double seconds) {
    strokes.rewrite([&](const StrokeView& stroke) -> std::optional<std::vector<Stroke>> {
        if (seconds > 0 && finish_of(stroke) <= seconds) {
            return std::nullopt;
        }
        if (seconds <= stroke.head.started || stroke.head.form == sketch::Form::region) {
            return std::vector<Stroke>();
        }
        return drawn_until(stroke, static_cast<float>(seconds - stroke.head.started));
    });
}

}  // namespace

std::vector<Stroke> drawn_until(const StrokeView& stroke, float time) {
    const auto next = std::ranges::find_if(stroke.points, [&](const Point& point) { return point.time > time; });
    if (next == stroke.points.begin()) {
        return {};
    }
    Stroke part({stroke.head, std::span(stroke.points.begin(), next)});
    if (Point tip = part.points.back();
        next != stroke.points.end() && next->begins == 0 && next->spot.facet == tip.spot.facet && time > tip.time) {
        const float share = (time - tip.time) / (next->time - tip.time);
        tip.spot.at += share * (next->spot.at - tip.spot.at);
        tip.width = std::lerp(tip.width, next->width, share);
        tip.opacity = std::lerp(tip.opacity, next->opacity, share);
        tip.time = time;
        tip.begins = 0;
        part.points.push_back(tip);
    }
    return {std::move(part)};
}

double replay_length(const Scene& scene) {
    double length = 0;
    for (const Object* canvas : scene.all<CanvasPart>()) {
        for (const sketch::Layer& layer : canvas->as<CanvasPart>()->drawing.layers) {
            for (const sketch::Cel& cel : layer.cels) {
                // A lone dot takes no time, and yet the sheet is blank at 0.
                cel.strokes.for_each(
                    [&](const StrokeView& stroke) { length = std::max({length, finish_of(stroke), 1e-3}); });
            }
        }
    }
    return length;
}

void show_drawn_by(double seconds, Frame& frame) {
    for (PlacedCanvas& canvas : frame.canvases) {
        auto shown = std::make_shared<sketch::Shown>(*canvas.shown);
        for (sketch::ShownLayer& layer : shown->layers) {
            cut_short(layer.strokes, seconds);
            for (sketch::Cel& view : layer.views) {
                cut_short(view.strokes, seconds);
            }
        }
        canvas.shown = std::move(shown);
    }
}

}  // namespace toile
