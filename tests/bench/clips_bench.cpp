#include <benchmark/benchmark.h>

#include "toile/ops/operation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

Scene after(const Scene& scene, const char* operation, Value::Record parameters) {
    Context context;
    return perform(scene, {operation, std::move(parameters)}, context).scene;
}

constexpr std::array styles{"brisk", "tired", "march"};

Scene with_walks() {
    Scene scene = after({}, "add_body", {{"name", "Ana"}});
    for (const char* style : styles) {
        scene = after(scene, "walk", {{"like", style}, {"name", style}, {"distance", 6}});
    }
    return scene;
}

/// Twenty looped walks, each cross-faded from the last, under an added layer.
Scene with_tracks() {
    Scene scene = with_walks();
    for (std::size_t n = 0; n < 20; ++n) {
        scene = after(scene, "add_strip", {{"clip", styles[n % styles.size()]}, {"loop", "cycle"}, {"length", 4}});
    }
    return after(scene, "add_strip",
                 {{"clip", "march"},
                  {"mixing", "add"},
                  {"loop", "cycle"},
                  {"length", 60},
                  {"mask", Value::Record{{"regions", Value::List{"upper_body"}}}}});
}

void pose_on_tracks(benchmark::State& state) {
    const Scene scene = with_tracks();
    const double end = duration(scene);
    double time = 0;
    for ([[maybe_unused]] auto round : state) {
        time = std::fmod(time + 1.0 / 24, end);
        benchmark::DoNotOptimize(shown_pose(scene, *scene.find("Ana"), time));
    }
}
BENCHMARK(pose_on_tracks)->Unit(benchmark::kMicrosecond);

/// One step of a drag, and the pose in the cross-fade that it changes.
void drag_a_strip(benchmark::State& state) {
    const Scene scene = with_tracks();
    for ([[maybe_unused]] auto round : state) {
        const Scene moved = after(scene, "set_strip", {{"strip", "tired"}, {"start", 3.3}});
        benchmark::DoNotOptimize(shown_pose(moved, *moved.find("Ana"), 3.6));
    }
}
BENCHMARK(drag_a_strip)->Unit(benchmark::kMillisecond);

void move_a_blend_slider(benchmark::State& state) {
    const auto example = [](const char* clip, int tired, int march) {
        return Value::Record{{"clip", clip}, {"at", Value::List{tired, march}}};
    };
    const Scene scene =
        after(with_walks(), "add_blend",
              {{"axes", Value::List{"tired", "march"}},
               {"examples", Value::List{example("brisk", 0, 0), example("tired", 1, 0), example("march", 0, 1)}}});
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(
            after(scene, "set_blend", {{"blend", "blend"}, {"at", Value::Record{{"tired", 0.6}}}}));
    }
    state.counters["clip_seconds"] = duration(scene);
}
BENCHMARK(move_a_blend_slider)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
