#include <benchmark/benchmark.h>

#include "support/worn.h"
#include "toile/garment/fit.h"
#include "toile/garment/geometry.h"
#include "toile/garment/regrade.h"

namespace toile {
namespace {

/// Regrades a bundled garment as if it had no formulas, from a 5th to a 95th percentile body, and sews it again.
/// The time is the regrading's alone.
void regrade_and_sew(benchmark::State& state, const char* design, Sex sex) {
    const SolvedBody from = testing::small_person(sex);
    const SolvedBody to = testing::large_person(sex);
    const Pattern pattern = draft(stock_design(design), from);
    const Drape drape = sew(pattern, {.body = from}).drape;
    Regraded regraded;
    for ([[maybe_unused]] auto pass : state) {
        regraded = regrade(pattern, drape, from, to);
    }
    const Drape sewn = sew_again(regraded.pattern, regraded.drape, {.body = to}).drape;

    const std::vector<GirthEase> eases = ease_of(drape, from);
    for (const GirthEase& now : ease_of(sewn, to)) {
        if (const auto was = std::ranges::find(eases, now.name, &GirthEase::name); was != eases.end()) {
            state.counters[now.name + "_mm"] = 1e3 * (now.ease() - was->ease());
        }
    }
    double worst = 0;
    for (const Seam& seam : pattern.seams) {
        const auto excess = [&](const Pattern& of) { return length_of(of, seam.first) - length_of(of, seam.second); };
        worst = std::max<double>(
            worst, seam.kind == SeamKind::gather ? 0 : std::abs(excess(regraded.pattern) - excess(pattern)));
    }
    state.counters["seams_mm"] = 1e3 * worst;
    state.counters["inside"] = static_cast<double>(faults_of(sewn, testing::skin_mesh(to)).inside);
}

void once(benchmark::internal::Benchmark* benchmark) {
    benchmark->Iterations(1)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(regrade_and_sew, tshirt, "tshirt", Sex::female)->Apply(once);
BENCHMARK_CAPTURE(regrade_and_sew, skirt, "skirt", Sex::female)->Apply(once);
BENCHMARK_CAPTURE(regrade_and_sew, dress, "dress", Sex::female)->Apply(once);
BENCHMARK_CAPTURE(regrade_and_sew, shirt, "shirt", Sex::male)->Apply(once);
BENCHMARK_CAPTURE(regrade_and_sew, trousers, "trousers", Sex::male)->Apply(once);
BENCHMARK_CAPTURE(regrade_and_sew, jacket, "jacket", Sex::male)->Apply(once);

}  // namespace
}  // namespace toile
