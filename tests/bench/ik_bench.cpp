// Inverse kinematics on a body with all its 104 joints, for targets spread through and beyond its reach.

#include <benchmark/benchmark.h>

#include "toile/body/body.h"
#include "toile/motion/find_body_plan.h"
#include "toile/rig/ik.h"

namespace toile {
namespace {

void solve_for(benchmark::State& state, IkExtent extent, std::size_t count) {
    const Figure figure = solve_body(default_template(), {}).figure;
    const Skeleton& skeleton = *figure.skeleton;
    const auto plan = body_plan(figure.skeleton);
    std::array goals{IkGoal{.joint = skeleton.joint("l_radiocarpal"), .extent = extent, .position_weight = 1},
                     IkGoal{.joint = skeleton.joint("r_radiocarpal"), .extent = extent, .position_weight = 1},
                     IkGoal{.joint = plan->head, .offset = plan->gaze.offset, .extent = extent, .aim_weight = 1}};
    for (float phase = 0; state.KeepRunning(); phase += 0.37F) {
        goals[0].position = Vec3(0.2F + 0.5F * std::sin(phase), 1 + 0.8F * std::sin(1.7F * phase),
                                 0.5F + 0.4F * std::sin(2.9F * phase));
        goals[1].position = goals[0].position - Vec3(0.4F, 0, 0);
        goals[2].aim = goals[0].position;
        benchmark::DoNotOptimize(solve_ik(skeleton, *plan, figure.bind_pose, std::span(goals).first(count)));
    }
}

void ik_arm(benchmark::State& state) {
    solve_for(state, IkExtent::limb, 1);
}

void ik_whole_body(benchmark::State& state) {
    solve_for(state, IkExtent::body, 1);
}

void ik_whole_body_both_hands_and_gaze(benchmark::State& state) {
    solve_for(state, IkExtent::body, 3);
}

BENCHMARK(ik_arm)->Unit(benchmark::kMillisecond);
BENCHMARK(ik_whole_body)->Unit(benchmark::kMillisecond);
BENCHMARK(ik_whole_body_both_hands_and_gaze)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
