// A tube on a chain of 89 joints, four influences a vertex, with every joint turning on every frame.

#include <benchmark/benchmark.h>

#include <cmath>

#include "toile/view/offscreen.h"

namespace toile {
namespace {

constexpr int joint_count = 89;
constexpr Index around = 100;

Figure tube(Index vertex_count) {
    Skeleton skeleton;
    for (int j = 0; j < joint_count; ++j) {
        skeleton.joints.push_back({.parent = j - 1, .rest = {.translation = {0, 0, j > 0 ? 1.0F / joint_count : 0}}});
    }
    const Index rings = vertex_count / around;
    Topology topology;
    std::vector<Vec3> positions;
    Weights weights;
    for (Index r = 0; r < rings; ++r) {
        const int first = std::clamp(static_cast<int>(r * joint_count / rings) - 1, 0, joint_count - 4);
        const std::array<std::pair<int, float>, 4> shares{
            {{first, 0.1F}, {first + 1, 0.4F}, {first + 2, 0.4F}, {first + 3, 0.1F}}};
        for (Index a = 0; a < around; ++a) {
            const float angle = 2 * pi * a / around;
            positions.emplace_back(0.1F * std::cos(angle), 0.1F * std::sin(angle), 1.0F * r / rings);
            weights.push_back(make_influences(shares));
            if (const Index next = (a + 1) % around; r + 1 < rings) {
                topology.add_face(
                    std::array{r * around + a, r * around + next, (r + 1) * around + next, (r + 1) * around + a});
            }
        }
    }
    const Surface skin{.mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)},
                       .weights = std::make_shared<const Weights>(weights)};
    return {std::make_shared<const Skeleton>(skeleton), rest_pose(skeleton), {skin}};
}

std::vector<Affine> palette_at(const Figure& figure, int frame) {
    Pose pose = figure.bind_pose;
    for (Transform& joint : pose) {
        joint.rotation = Quat(1, 0.001F * (frame % 20), 0, 0).normalized();
    }
    return joint_palette(figure, pose);
}

/// From a pose to positions in memory: it includes reading them back, which drawing does not need.
void skinning_in_the_shader(benchmark::State& state) {
    const Figure figure = tube(state.range());
    Offscreen offscreen;
    int frame = 0;
    const auto skin = [&] {
        const auto palette = std::make_shared<const std::vector<Affine>>(palette_at(figure, frame++));
        benchmark::DoNotOptimize(offscreen.shaded_positions({.surface = figure.surfaces[0], .deformation = {palette}}));
    };
    skin();
    for ([[maybe_unused]] auto round : state) {
        skin();
    }
    state.SetItemsProcessed(state.iterations() * state.range());
    state.SetLabel(offscreen.name());
}
BENCHMARK(skinning_in_the_shader)->Arg(100'000)->Arg(1'000'000)->UseRealTime()->Unit(benchmark::kMillisecond);

void skinning_on_the_processor(benchmark::State& state) {
    const Figure figure = tube(state.range());
    const std::vector<Vec3> positions = figure.surfaces[0].mesh.positions.to_vector();
    int frame = 0;
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(skin_points(positions, *figure.surfaces[0].weights, palette_at(figure, frame++)));
    }
    state.SetItemsProcessed(state.iterations() * state.range());
}
BENCHMARK(skinning_on_the_processor)->Arg(100'000)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
