// The street sample, built from its script and written out.

#include <benchmark/benchmark.h>

#include "run_toile.h"

namespace {

void command_street(benchmark::State& state, const char* output) {
    toile::testing::run_toile(state, {"toile", "sample", "street", "-o", output});
}

BENCHMARK_CAPTURE(command_street, toile, "street.toile")->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(command_street, png, "street.png")->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(command_street, svg, "street.svg")->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(command_street, glb, "street.glb")->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(1);

}  // namespace
