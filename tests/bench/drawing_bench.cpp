// One body at 1280x720, from its pose or shape to pixels in memory.

#include <benchmark/benchmark.h>

#include <cmath>

#include "toile/body/body.h"
#include "toile/view/offscreen.h"

namespace toile {
namespace {

Frame swaying(const Figure& figure, int number) {
    Pose pose = figure.bind_pose;
    for (Transform& joint : pose) {
        joint.rotation *= turn(0.01F * std::sin(0.3F * number), Vec3::UnitX());
    }
    const auto palette = std::make_shared<const std::vector<Affine>>(joint_palette(figure, pose));
    Frame frame;
    for (const Surface& surface : figure.surfaces) {
        frame.drawables.push_back({.object = 1, .surface = surface, .deformation = {palette}});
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

/// As while a measurement is dragged, without the solving.
void reshaped_frame(benchmark::State& state, Quality quality) {
    const Template& model = default_template();
    draw_frames(state, {solve_body(model, {}).figure, solve_body(model, {.sex = Sex::male}).figure}, quality);
}
BENCHMARK_CAPTURE(reshaped_frame, draft, Quality::draft)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(reshaped_frame, full, Quality::full)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
