// A street of 1,000 people: making it, and playing it at 1280x720.

#include <benchmark/benchmark.h>

#include <memory>
#include <vector>

#include "toile/scene/crowd_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/members.h"
#include "toile/scene/solve.h"
#include "toile/view/offscreen.h"
#include "view/crowd/sightings.h"

namespace toile {
namespace {

Scene make_street() {
    const auto part = std::make_shared<CrowdPart>();
    part->count = 1000;
    Scene scene;
    scene.add({.name = "Street", .part = part});
    return refreshed(scene);
}

const Scene& street() {
    static const Scene scene = make_street();
    return scene;
}

/// From above, with everyone in view, or from among them at the height of a head.
Camera camera_for(bool above) {
    return above ? framing({.eye = {3, 4, 6}}, posed_bounds(evaluate(street())), PixelSize().aspect())
                 : Camera{.eye = {0, 2, 24}, .target = {0, 1.2F, 15}, .field_of_view = radians(40)};
}

double time_of(int number) {
    return 4 + number % 120 / 60.0;
}

void crowd_of_1000_made(benchmark::State& state) {
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(street());
    }
}
BENCHMARK(crowd_of_1000_made)->Iterations(1)->MeasureProcessCPUTime()->Unit(benchmark::kSecond);

/// The processor's share of a frame, without the calls to the driver: culling, levels, and posing the whole members.
void crowd_of_1000_planned(benchmark::State& state, bool above) {
    const Camera camera = camera_for(above);
    const Figure figure = member_figure(*evaluate(street()).crowds[0].crowd, 0);
    int number = 0;
    for ([[maybe_unused]] auto round : state) {
        const PlacedCrowd placed = evaluate(street(), time_of(number++)).crowds[0];
        for (const gl::Sighting& one : gl::sight_members(placed, camera, {}, {})) {
            if (one.level == gl::Sighting::whole) {
                benchmark::DoNotOptimize(member_drawables(placed, one.member, figure));
            }
        }
    }
}
BENCHMARK_CAPTURE(crowd_of_1000_planned, above, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(crowd_of_1000_planned, among, false)->Unit(benchmark::kMillisecond);

void crowd_of_1000_drawn(benchmark::State& state, bool above, Quality quality) {
    const Camera camera = camera_for(above);
    Offscreen offscreen;
    int number = 0;
    const auto draw = [&] {
        benchmark::DoNotOptimize(
            offscreen.render(evaluate(street(), time_of(number++)), camera, {.quality = quality}, {}));
    };
    draw();
    for ([[maybe_unused]] auto round : state) {
        draw();
        state.counters["vertex_bytes"] += static_cast<double>(offscreen.uploads().vertex_bytes);
        state.counters["palette_bytes"] += static_cast<double>(offscreen.uploads().palette_bytes);
        state.counters["triangles"] += static_cast<double>(offscreen.uploads().crowd_triangles);
        state.counters["resident_bytes"] += static_cast<double>(offscreen.uploads().resident_bytes);
    }
    for (auto& [name, counter] : state.counters) {
        counter.flags = benchmark::Counter::kAvgIterations;
    }
    state.SetLabel(offscreen.name());
}

void several_frames(benchmark::internal::Benchmark* drawing) {
    drawing->Iterations(8)->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(crowd_of_1000_drawn, above_draft, true, Quality::draft)->Apply(several_frames);
BENCHMARK_CAPTURE(crowd_of_1000_drawn, above_full, true, Quality::full)->Apply(several_frames);
BENCHMARK_CAPTURE(crowd_of_1000_drawn, among_draft, false, Quality::draft)->Apply(several_frames);
BENCHMARK_CAPTURE(crowd_of_1000_drawn, among_full, false, Quality::full)->Apply(several_frames);

}  // namespace
}  // namespace toile
