#include <benchmark/benchmark.h>

#include <array>
#include <vector>

#include "toile/body/template.h"
#include "toile/rig/joint_angles.h"
#include "toile/skin/fix_tools.h"
#include "toile/skin/volume.h"

namespace toile {
namespace {

/// The default woman's skin, with her left elbow and right knee at 120°.
struct BentBody {
    Figure figure = solve_body(default_template(), {}).figure;
    Pose pose = figure.bind_pose;
    int elbow = figure.skeleton->joint("l_elbow");
    int knee = figure.skeleton->joint("r_knee");

    BentBody() {
        figure.surfaces.resize(1);
        pose[elbow].rotation = joint_rotation(figure.skeleton->joints[elbow], {radians(-120), 0, 0});
        pose[knee].rotation = joint_rotation(figure.skeleton->joints[knee], {radians(120), 0, 0});
    }
};

void blend_fixes(benchmark::State& state, SkinMethod method) {
    BentBody body;
    body.figure.method = method;
    state.counters["bytes"] = static_cast<double>(fix_bytes(body.figure, method));
    for ([[maybe_unused]] auto step : state) {
        benchmark::DoNotOptimize(fix_layers(body.figure, body.figure.surfaces[0], body.pose));
    }
}
BENCHMARK_CAPTURE(blend_fixes, psd, SkinMethod::psd)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(blend_fixes, eigenskin, SkinMethod::eigenskin)->Unit(benchmark::kMicrosecond);

/// What the fixes add to each solve of a body.
void scale_stock_fixes(benchmark::State& state) {
    BentBody body;
    for ([[maybe_unused]] auto step : state) {
        body.figure.surfaces[0].fixes.clear();
        add_stock_fixes(body.figure, default_template().fixes.front());
    }
}
BENCHMARK(scale_stock_fixes)->Unit(benchmark::kMillisecond);

void sculpt_stroke(benchmark::State& state, FixBrush brush) {
    const BentBody body;
    const Vec3 elbow = joint_frames(*body.figure.skeleton, body.pose)[body.elbow].translation();
    const BrushStroke stroke{.points = {elbow, elbow + Vec3(0.02F, 0, 0)}, .radius = 0.1F};
    for ([[maybe_unused]] auto step : state) {
        Figure figure = body.figure;
        benchmark::DoNotOptimize(sculpt_fix(figure, {body.pose}, brush, stroke));
    }
}
BENCHMARK_CAPTURE(sculpt_stroke, grab, FixBrush::grab)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(sculpt_stroke, smooth, FixBrush::smooth)->Unit(benchmark::kMillisecond);

void measure_volume(benchmark::State& state) {
    const BentBody body;
    SkinVolume measured = skin_volume(body.figure, body.pose);
    for ([[maybe_unused]] auto step : state) {
        measured = skin_volume(body.figure, body.pose);
    }
    for (const JointVolume& near : measured.joints) {
        state.counters[near.joint == body.elbow ? "elbow psd/lbs" : "knee psd/lbs"] = near.lost[2] / near.lost[0];
    }
}
BENCHMARK(measure_volume)->Unit(benchmark::kMillisecond);

void solve_shoulder_fixes(benchmark::State& state) {
    BentBody body;
    for ([[maybe_unused]] auto step : state) {
        solve_fixes(body.figure, std::array{body.figure.skeleton->joint("l_shoulder")});
    }
}
BENCHMARK(solve_shoulder_fixes)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime();

}  // namespace
}  // namespace toile
