// What follow-through and lattices cost: solving them again after an edit, and showing a frame.

#include <benchmark/benchmark.h>

#include "toile/ops/document.h"
#include "toile/ops/script.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

Scene made_by(const std::string& steps) {
    Document document;
    for (const Call& call : read_script(parse_json("[" + steps + "]"))) {
        document.apply(call);
    }
    return document.scene();
}

const std::string walker = R"({"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 12},)";
const std::string dropped = R"({"op": "add_body", "name": "Ana"},
    {"op": "set_key", "object": "Ana", "path": "transform.translation", "time": 0, "value": [0, 3, 0],
     "interpolation": "linear"},
    {"op": "set_key", "object": "Ana", "path": "transform.translation", "time": 0.5, "value": [0, 0, 0]},)";

/// The last object of the scene.
void solve_secondary_motion(benchmark::State& state, const std::string& steps) {
    const Scene scene = made_by(steps);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(scene.objects().back()->part->solve(scene, {}));
    }
    state.counters["scene_seconds"] = duration(scene);
}

void evaluate_squashed_body(benchmark::State& state) {
    const Scene scene = made_by(dropped + R"({"op": "add_lattice", "object": "Ana"})");
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(evaluate(scene, 0.58));
    }
}

BENCHMARK_CAPTURE(solve_secondary_motion, hand, walker + R"({"op": "add_follow", "joint": "r_radiocarpal"})")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(solve_secondary_motion, fingers,
                  walker + R"({"op": "add_follow", "joint": "r_radiocarpal", "branches": true})")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(solve_secondary_motion, body_lattice, walker + R"({"op": "add_lattice", "object": "Ana"})")
    ->Unit(benchmark::kMillisecond);
BENCHMARK(evaluate_squashed_body)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
