// What a staged shot costs: a set of many props, its lights, its sound, and writing its keys.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "support/files.h"
#include "toile/ops/script.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/sound_part.h"
#include "toile/view/offscreen.h"

namespace toile {
namespace {

Scene scene_of(const std::string& steps) {
    Context context;
    return run_script({}, read_script(parse_json("[" + steps + "]")), context).scene;
}

void evaluate_200_keyed_props(benchmark::State& state) {
    std::string steps = R"({"op": "add_prop", "shape": "sphere"}, {"op": "set_key", "object": "Sphere", "time": 0},
        {"op": "set_key", "object": "Sphere", "path": "transform.translation", "time": 9, "value": [0, 5, 0]})";
    for (int copy = 1; copy < 200; ++copy) {
        steps += fmt::format(R"(, {{"op": "duplicate", "object": "Sphere", "offset": [{}, 0, 0]}})", copy);
    }
    const Scene scene = scene_of(steps);
    for (int frame = 0; state.KeepRunning(); ++frame) {
        benchmark::DoNotOptimize(evaluate(scene, frame % 200 / 24.0));
    }
}

/// A body on a floor at 1280x720, under the studio's lamps or under so many spotlights.
void render_with_lights(benchmark::State& state) {
    std::string steps = R"({"op": "add_body"}, {"op": "add_prop", "shape": "plane"}, {"op": "add_camera"})";
    for (int light = 0; light < state.range(0); ++light) {
        steps += fmt::format(R"(, {{"op": "add_light", "type": "spot", "eye": [{}, 3, 2]}})", 2 * light - 2);
    }
    const Frame frame = evaluate(scene_of(steps));
    Offscreen offscreen;
    std::ignore = offscreen.render(frame, *frame.camera, {}, {});
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(offscreen.render(frame, *frame.camera, {}, {}));
    }
}

void write_a_keyed_minute_as_glb(benchmark::State& state) {
    std::string steps = R"({"op": "add_body", "name": "Ana"}, {"op": "add_prop"},
        {"op": "key_parent", "object": "Box", "parent": "Ana", "joint": "l_radiocarpal", "time": 1})";
    for (int second = 0; second <= 60; ++second) {
        steps += fmt::format(R"(, {{"op": "set_key", "object": "Ana", "path": "joints.l_elbow.rotation", "time": {},
                                   "value": [{}, 0, 0]}})",
                             second, -(second % 2));
    }
    const Scene scene = scene_of(steps);
    const testing::ScratchFolder folder;
    while (state.KeepRunning()) {
        Context context;
        benchmark::DoNotOptimize(
            perform(scene, {"export", Value::Record{{"file", (folder / "a.glb").string()}}}, context));
    }
}

void mix_a_second_of_sound(benchmark::State& state) {
    const auto part = std::make_shared<SoundPart>();
    const Samples hum{44'100, 2, std::vector<std::int16_t>(std::size_t{2} * 44'100, 9000)};
    part->recording = std::make_shared<const Recording>(make_recording(Blob::of(encode_wav(hum))));
    Scene scene;
    scene.add({.name = "Hum", .part = part});
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(mixed_sound(scene, 0, 48'000));
    }
}

BENCHMARK(evaluate_200_keyed_props)->Unit(benchmark::kMillisecond);
BENCHMARK(render_with_lights)
    ->Arg(0)
    ->Arg(1)
    ->Arg(3)
    ->Iterations(3)
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(write_a_keyed_minute_as_glb)->Unit(benchmark::kMillisecond);
BENCHMARK(mix_a_second_of_sound)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
