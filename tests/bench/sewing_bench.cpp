#include <benchmark/benchmark.h>

#include "toile/body/population.h"
#include "toile/garment/design.h"
#include "toile/garment/sew.h"

namespace toile {
namespace {

/// Sews a bundled garment on women and men at the 1st, 50th and 99th percentile of both stature and mass, and on the
/// shortest at the greatest mass. The counters are sums over those eight bodies.
void sew_on_every_body(benchmark::State& state, const char* garment) {
    const Template& model = default_template();
    for ([[maybe_unused]] auto pass : state) {
        for (const Sex sex : {Sex::female, Sex::male}) {
            for (const auto& [stature, mass] : {std::pair{1, 1}, {50, 50}, {99, 99}, {1, 99}}) {
                const SolvedBody body =
                    solve_body(model, {.sex = sex,
                                       .measurements = {{"stature", percentile_of(model, sex, "stature", stature)},
                                                        {"mass", percentile_of(model, sex, "mass", mass)}}});
                const Dressed dressed = sew(draft(stock_design(garment), body), {.body = body});
                const DrapeFaults faults = faults_of(dressed.drape, body.figure.surfaces.front().mesh);
                state.counters["inside"] += static_cast<double>(faults.inside);
                state.counters["crossings"] += static_cast<double>(faults.body_crossings + faults.self_crossings);
                state.counters["with_notes"] += dressed.notes.empty() ? 0 : 1;
            }
        }
    }
}

void once(benchmark::internal::Benchmark* benchmark) {
    benchmark->Iterations(1)->Unit(benchmark::kSecond)->UseRealTime();
}

BENCHMARK_CAPTURE(sew_on_every_body, tshirt, "tshirt")->Apply(once);
BENCHMARK_CAPTURE(sew_on_every_body, shirt, "shirt")->Apply(once);
BENCHMARK_CAPTURE(sew_on_every_body, trousers, "trousers")->Apply(once);
BENCHMARK_CAPTURE(sew_on_every_body, skirt, "skirt")->Apply(once);
BENCHMARK_CAPTURE(sew_on_every_body, dress, "dress")->Apply(once);
BENCHMARK_CAPTURE(sew_on_every_body, jacket, "jacket")->Apply(once);

}  // namespace
}  // namespace toile
