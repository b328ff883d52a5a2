#include <benchmark/benchmark.h>

#include "support/worn.h"
#include "toile/garment/fit.h"
#include "toile/garment/geometry.h"
#include "toile/garment/regrade.h"
#include "toile/ops/operation.h"
#include "toile/scene/garment_part.h"

namespace toile {
namespace {

void count_changes(benchmark::State& state, std::span<const GirthEase> eases, const Drape& sewn, const SolvedBody& to) {
    for (const GirthEase& now : ease_of(sewn, to)) {
        if (const auto was = std::ranges::find(eases, now.name, &GirthEase::name); was != eases.end()) {
            state.counters[now.name + "_mm"] = 1e3 * (now.ease() - was->ease());
        }
    }
    const DrapeFaults faults = faults_of(sewn, testing::skin_mesh(to));
    state.counters["inside"] = static_cast<double>(faults.inside);
    state.counters["crossings"] = static_cast<double>(faults.body_crossings + faults.self_crossings);
}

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
    const std::vector<GirthEase> eases = ease_of(drape, from);
    count_changes(state, eases, sew_regraded(regraded.pattern, regraded.drape, eases, {.body = to}).drape, to);
    double worst = 0;
    for (const Seam& seam : pattern.seams) {
        const auto excess = [&](const Pattern& of) { return length_of(of, seam.first) - length_of(of, seam.second); };
        worst = std::max<double>(
            worst, seam.kind == SeamKind::gather ? 0 : std::abs(excess(regraded.pattern) - excess(pattern)));
    }
    state.counters["seams_mm"] = 1e3 * worst;
}

/// The same by the garment's formulas, as a change of the body's measurements does it in a scene.
void draft_and_sew(benchmark::State& state, const char* design, Sex sex) {
    const SolvedBody from = testing::small_person(sex);
    const SolvedBody to = testing::large_person(sex);
    const auto size_of = [](const SolvedBody& body) {
        return Value::Record{{"stature", body.readings.at("stature").value}, {"mass", body.readings.at("mass").value}};
    };
    Scene scene;
    const auto run = [&](const char* operation, const Value::Record& parameters) {
        Context context;
        scene = perform(scene, {operation, parameters}, context).scene;
    };
    const auto drape = [&] { return *drape_of(scene, *scene.all<GarmentPart>().front()); };
    run("add_body", {{"sex", sex == Sex::male ? "male" : "female"}, {"set", size_of(from)}});
    run("dress", {{"garment", design}});
    const std::vector<GirthEase> eases = ease_of(drape(), from);
    for ([[maybe_unused]] auto pass : state) {
        run("set_body", {{"set", size_of(to)}});
    }
    count_changes(state, eases, drape(), to);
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

BENCHMARK_CAPTURE(draft_and_sew, tshirt, "tshirt", Sex::female)->Apply(once);
BENCHMARK_CAPTURE(draft_and_sew, skirt, "skirt", Sex::female)->Apply(once);
BENCHMARK_CAPTURE(draft_and_sew, dress, "dress", Sex::female)->Apply(once);
BENCHMARK_CAPTURE(draft_and_sew, shirt, "shirt", Sex::male)->Apply(once);
BENCHMARK_CAPTURE(draft_and_sew, trousers, "trousers", Sex::male)->Apply(once);
BENCHMARK_CAPTURE(draft_and_sew, jacket, "jacket", Sex::male)->Apply(once);

}  // namespace
}  // namespace toile
