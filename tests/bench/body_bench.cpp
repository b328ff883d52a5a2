#include <benchmark/benchmark.h>

#include "toile/body/body.h"

namespace toile {
namespace {

/// One step of dragging the waist of a body with this many other measurements set, up to the surface that is drawn.
void drag_a_measurement(benchmark::State& state) {
    const SolvedBody client = solve_body(default_template(), draw_person(default_template(), {}, Sex::female, 1, 1));
    BodySpec spec;
    for (const MeasurementInfo& info : measurement_catalogue().first(state.range(0) + 1)) {
        if (info.name != "body_fat") {
            spec.measurements[std::string(info.name)] = client.readings.at(std::string(info.name)).value;
        }
    }
    benchmark::DoNotOptimize(smoothed(client.figure.surfaces[0]));
    int step = 0;
    for ([[maybe_unused]] const auto pass : state) {
        spec.measurements["waist"] = client.readings.at("waist").value + 0.001 * (step++ % 40 - 20);
        benchmark::DoNotOptimize(smoothed(solve_body(default_template(), spec).figure.surfaces[0]));
    }
}
BENCHMARK(drag_a_measurement)->Arg(5)->Arg(15)->Arg(38)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
