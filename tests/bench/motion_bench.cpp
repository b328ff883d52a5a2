// What a dragged measurement redoes for a body that moves, and what each body of a crowd costs to write.

#include <benchmark/benchmark.h>

#include "toile/body/body.h"
#include "toile/io/gltf.h"
#include "toile/io/obj.h"
#include "toile/motion/retarget.h"
#include "toile/motion/walk.h"

namespace toile {
namespace {

Figure average(Sex sex) {
    return solve_body(default_template(), {.sex = sex}).figure;
}

void retarget_1000_frames(benchmark::State& state) {
    const Clip clip = make_walk({.distance = 18.5}, average(Sex::male));
    const Figure figure = average(Sex::female);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(retarget(clip, figure));
    }
    state.counters["frames"] = clip.frame_count;
}

void walk_4_metres(benchmark::State& state) {
    const Figure figure = average(Sex::female);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(make_walk({.distance = 4}, figure));
    }
}

void write_glb(benchmark::State& state) {
    const Asset asset{{{.name = "body", .figure = average(Sex::female)}}};
    while (state.KeepRunning()) {
        state.counters["bytes"] = static_cast<double>(encode_glb(asset).size());
    }
}

void write_obj(benchmark::State& state) {
    Frame frame;
    for (const Surface& surface : average(Sex::female).surfaces) {
        frame.drawables.push_back({.surface = surface});
    }
    while (state.KeepRunning()) {
        state.counters["bytes"] = static_cast<double>(encode_obj(frame).size());
    }
}

BENCHMARK(retarget_1000_frames)->Unit(benchmark::kMillisecond);
BENCHMARK(walk_4_metres)->Unit(benchmark::kMillisecond);
BENCHMARK(write_glb)->Unit(benchmark::kMillisecond);
BENCHMARK(write_obj)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
