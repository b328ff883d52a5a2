// One body at 1280x720, from its pose or shape to pixels in memory.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "toile/body/body.h"
#include "toile/view/offscreen.h"

namespace toile {
namespace {

Frame swaying(const Figure& figure, int number) {
    Pose pose = figure.bind_pose;
    for (Transform& joint : pose) {
        joint.rotation *= turn(0.01F * std::sin(0.3F * number), Vec3::UnitX());
    }
    const std::vector<Deformation> moved = deformations(figure, pose);
    Frame frame;
    for (std::size_t s = 0; s < moved.size(); ++s) {
        frame.drawables.push_back({.object = 1, .surface = figure.surfaces[s], .deformation = moved[s]});
    }
    return frame;
}

/// Shows the figures by turns.
void draw_frames(benchmark::State& state, const std::vector<Figure>& figures, Quality quality) {
    const PixelSize size;
    const Camera camera =
        framing(seen_from({}, Viewpoint::three_quarter), posed_bounds(swaying(figures[0], 0)), size.aspect());
    Offscreen offscreen;
    int number = 0;
    const auto draw = [&] {
        const Frame frame = swaying(figures[number % figures.size()], number);
        benchmark::DoNotOptimize(offscreen.render(frame, camera, {.quality = quality}, size));
        ++number;
    };
    draw();
    for ([[maybe_unused]] auto round : state) {
        draw();
    }
    state.counters["vertex_bytes"] = static_cast<double>(offscreen.uploads().vertex_bytes);
    state.counters["palette_bytes"] = static_cast<double>(offscreen.uploads().palette_bytes);
    state.SetLabel(offscreen.name());
}

void played_frame(benchmark::State& state, Quality quality) {
    draw_frames(state, {solve_body(default_template(), {}).figure}, quality);
}
BENCHMARK_CAPTURE(played_frame, draft, Quality::draft)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(played_frame, full, Quality::full)->UseRealTime()->Unit(benchmark::kMillisecond);

void played_by(benchmark::State& state, SkinMethod method) {
    Figure figure = solve_body(default_template(), {}).figure;
    figure.method = method;
    draw_frames(state, {figure}, Quality::draft);
}
BENCHMARK_CAPTURE(played_by, lbs, SkinMethod::lbs)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(played_by, dqs, SkinMethod::dqs)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(played_by, eigenskin, SkinMethod::eigenskin)->UseRealTime()->Unit(benchmark::kMillisecond);

/// What subdivision adds to a step of a brush that changes the weights of 200 vertices.
void smoothing_painted_weights(benchmark::State& state) {
    Surface skin = solve_body(default_template(), {}).figure.surfaces[0];
    benchmark::DoNotOptimize(smoothed(skin));
    for ([[maybe_unused]] auto round : state) {
        Weights weights = *skin.weights;
        std::swap_ranges(weights.begin(), weights.begin() + 100, weights.begin() + 5000);
        skin.weights = std::make_shared<const Weights>(std::move(weights));
        benchmark::DoNotOptimize(smoothed(skin));
    }
}
BENCHMARK(smoothing_painted_weights)->Unit(benchmark::kMillisecond);

/// As while a measurement is dragged, without the solving.
void reshaped_frame(benchmark::State& state, Quality quality) {
    const Template& model = default_template();
    draw_frames(state, {solve_body(model, {}).figure, solve_body(model, {.measurements = {{"waist", 0.9}}}).figure},
                quality);
}
BENCHMARK_CAPTURE(reshaped_frame, draft, Quality::draft)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(reshaped_frame, full, Quality::full)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
