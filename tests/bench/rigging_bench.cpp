#include <benchmark/benchmark.h>

#include "toile/body/body.h"
#include "toile/skin/bind.h"
#include "toile/skin/rigging.h"

namespace toile {
namespace {

/// The default human's skin, as it is or subdivided once.
Figure skin(bool subdivided) {
    Figure figure = solve_body(default_template(), {}).figure;
    figure.surfaces = {subdivided ? smoothed(figure.surfaces[0]) : figure.surfaces[0]};
    return figure;
}

void automatic_weights(benchmark::State& state, BindMethod method, bool subdivided) {
    const Figure figure = skin(subdivided);
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(bind_skin(figure, {method}));
    }
    state.counters["vertices"] = static_cast<double>(figure.surfaces[0].mesh.positions.size());
}

void timed_as_a_job(benchmark::internal::Benchmark* job) {
    job->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();
}

BENCHMARK_CAPTURE(automatic_weights, heat, BindMethod::heat, false)->Apply(timed_as_a_job);
BENCHMARK_CAPTURE(automatic_weights, heat_subdivided, BindMethod::heat, true)->Apply(timed_as_a_job);
BENCHMARK_CAPTURE(automatic_weights, convolution, BindMethod::convolution, false)->Apply(timed_as_a_job);
BENCHMARK_CAPTURE(automatic_weights, distance, BindMethod::distance, false)->Apply(timed_as_a_job);

void automatic_skeleton(benchmark::State& state, Build build) {
    const Figure figure = skin(false);
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(find_rig(figure.surfaces, build));
    }
}
BENCHMARK_CAPTURE(automatic_skeleton, person, Build::person)->Apply(timed_as_a_job);
BENCHMARK_CAPTURE(automatic_skeleton, creature, Build::creature)->Apply(timed_as_a_job);

}  // namespace
}  // namespace toile
