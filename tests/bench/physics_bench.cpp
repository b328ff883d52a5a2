// Physics to keys, from the scene to the scene with its keys.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "toile/ops/document.h"
#include "toile/ops/script.h"
#include "toile/scene/physics_bake.h"

namespace toile {
namespace {

void bake_steps(benchmark::State& state, const std::string& steps, double seconds) {
    Document document;
    for (const Call& call : read_script(parse_json("[" + steps + "]"))) {
        document.apply(call);
    }
    while (state.KeepRunning()) {
        BakedFlight sum;
        for (const BakedFlight& flight : bake_physics(document.scene(), {.seconds = seconds}).flights) {
            sum.keys += flight.keys;
            sum.samples += flight.samples;
            sum.max_error = std::max(sum.max_error, flight.max_error);
        }
        state.counters["keys"] = static_cast<double>(sum.keys);
        state.counters["samples"] = static_cast<double>(sum.samples);
        state.counters["error_mm"] = 1000 * sum.max_error;
    }
}

void bake_a_ball_bouncing_for_10_s(benchmark::State& state) {
    bake_steps(state, R"({"op": "add_prop", "shape": "sphere", "size": 0.2, "position": [0, 2.1, 0]},
                         {"op": "set_physics", "object": "Sphere", "bounce": 0.9})",
               10);
}

void bake_a_ball_into_21_boxes_for_4_s(benchmark::State& state) {
    std::string steps = R"({"op": "add_prop", "shape": "sphere", "size": 0.3, "position": [0, 0.6, 2]},
                           {"op": "set_physics", "object": "Sphere", "mass": 10, "velocity": [0, 1, -8]})";
    for (int row = 0; row < 6; ++row) {
        for (int n = 0; n < 6 - row; ++n) {
            steps += fmt::format(R"(, {{"op": "add_prop", "name": "{0}", "size": 0.2, "position": [{1}, {2}, 0]}},
                                      {{"op": "set_physics", "object": "{0}", "bounce": 0.1}})",
                                 fmt::format("Box {} {}", row, n), 0.22 * n + 0.11 * row - 0.55, 0.1 + 0.2 * row);
        }
    }
    bake_steps(state, steps, 4);
}

void bake_a_ragdoll_for_4_s(benchmark::State& state) {
    bake_steps(state, R"({"op": "add_body", "name": "Ana"},
                         {"op": "set_physics", "object": "Ana", "role": "ragdoll", "velocity": [0.2, 0, -1]})",
               4);
}

BENCHMARK(bake_a_ball_bouncing_for_10_s)->Unit(benchmark::kMillisecond);
BENCHMARK(bake_a_ball_into_21_boxes_for_4_s)->Unit(benchmark::kMillisecond);
BENCHMARK(bake_a_ragdoll_for_4_s)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
