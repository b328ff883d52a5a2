// What a dragged measurement redoes for a body that moves, and what each body of a crowd costs to write.

#include <benchmark/benchmark.h>

#include "toile/body/body.h"
#include "toile/io/gltf.h"
#include "toile/io/obj.h"
#include "toile/motion/grasp.h"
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

void walk_a_winding_minute(benchmark::State& state) {
    const Figure figure = average(Sex::female);
    Walk walk;
    for (int k = 1; k <= 20; ++k) {
        walk.path.push_back({Vec2(k % 2 * 2, k * 2.6)});
    }
    while (state.KeepRunning()) {
        state.counters["seconds"] = make_walk(walk, figure).duration();
    }
}

/// A box of 4 by 20 by 14 cm before the right hand.
Graspable book() {
    Graspable box;
    for (int corner = 0; corner < 8; ++corner) {
        const Box extent(Vec3(-0.22F, 0.95F, 0.33F), Vec3(-0.18F, 1.15F, 0.47F));
        box.positions.push_back(extent.corner(static_cast<Box::CornerType>(corner)));
    }
    box.triangles = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                     {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    return box;
}

void grip_choosing(benchmark::State& state) {
    const Figure figure = average(Sex::female);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(choose_grip(figure, figure.bind_pose, book(), {}));
    }
}

void grip_closing(benchmark::State& state) {
    const Figure figure = average(Sex::female);
    const ChosenGrip chosen = choose_grip(figure, figure.bind_pose, book(), {});
    while (state.KeepRunning()) {
        state.counters["fingers"] = close_hand(figure, HandSide::right, chosen.grip, chosen.wrist, book()).touching;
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
BENCHMARK(walk_a_winding_minute)->Unit(benchmark::kMillisecond);
BENCHMARK(grip_choosing)->Unit(benchmark::kMillisecond);
BENCHMARK(grip_closing)->Unit(benchmark::kMillisecond);
BENCHMARK(write_glb)->Unit(benchmark::kMillisecond);
BENCHMARK(write_obj)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
