#include <benchmark/benchmark.h>

#include "toile/body/body.h"
#include "toile/garment/design.h"

namespace toile {
namespace {

/// From a solved body to a checked pattern, with the formulas already read.
void draft_a_shirt(benchmark::State& state) {
    const SolvedBody client = solve_body(default_template(), {});
    const Design shirt = stock_design("shirt");
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(draft(shirt, client));
    }
}
BENCHMARK(draft_a_shirt)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
