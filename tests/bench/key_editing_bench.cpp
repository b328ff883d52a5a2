#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "toile/ops/operation.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"

namespace toile {
namespace {

/// As many keys as a capture of 31 joints has at 120 Hz: 669,600 a minute.
Scene captured(int minutes) {
    Animation animation;
    for (int joint = 0; joint < 31; ++joint) {
        PropertyKeys property{std::vector<Channel>(3)};
        for (Channel& channel : property.channels) {
            for (int sample = 0; sample < minutes * 7200; ++sample) {
                channel.keys.push_back({sample / 120.0, std::sin(0.05 * sample + joint)});
            }
            channel.settle();
        }
        animation.keys[joint_path(fmt::format("joint_{}", joint), JointPart::rotation)] =
            std::make_shared<const PropertyKeys>(std::move(property));
    }
    Scene scene;
    set_animation(scene, scene.add({.name = "Capture", .part = std::make_shared<GroupPart>()}), std::move(animation));
    return scene;
}

/// One step of a drag in the dope sheet, or one command there.
void edit_captured_keys(benchmark::State& state, const char* operation, const char* parameters) {
    const Scene scene = captured(static_cast<int>(state.range(0)));
    const Call call{operation, parse_json(parameters)};
    for ([[maybe_unused]] const auto pass : state) {
        Context context;
        benchmark::DoNotOptimize(perform(scene, call, context));
    }
}
BENCHMARK_CAPTURE(edit_captured_keys, move_all, "move_keys", R"({"frames": 3})")
    ->Arg(1)
    ->Arg(4)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(edit_captured_keys, scale_a_range, "scale_keys",
                  R"({"from": 10, "to": 20, "about": 10, "factor": 0.7})")
    ->Arg(1)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(edit_captured_keys, move_one, "move_keys",
                  R"({"joint": "joint_7", "channel": "x", "time": 30, "raise": 0.1})")
    ->Arg(1)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(edit_captured_keys, delete_half, "delete_keys", R"({"from": 30})")
    ->Arg(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
