#include <benchmark/benchmark.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "run_toile.h"
#include "toile/cloth/crossings.h"
#include "toile/core/files.h"
#include "toile/ops/operation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_part.h"

namespace toile {
namespace {

/// These give each garment a little over 5,000 vertices on the average woman.
constexpr const char* tshirt_spacing = "12mm";
constexpr const char* dress_spacing = "15mm";

Outcome after(const Scene& scene, const char* operation, Value::Record parameters, Solve solve = Solve::now) {
    Context context;
    return perform(scene, {operation, std::move(parameters)}, context, solve);
}

Scene dressed_in(const char* garment, const char* spacing) {
    return after(after({}, "add_body", {}).scene, "dress", {{"garment", garment}, {"spacing", spacing}}).scene;
}

/// `peak_MB` is the whole process's: run one benchmark alone to read it.
void count(benchmark::State& state, const Scene& scene) {
    std::size_t vertices = 0;
    for (const Object* garment : scene.all<GarmentPart>()) {
        vertices += drape_of(scene, *garment)->positions.size();
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["vertices"] = static_cast<double>(vertices);
    state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

/// Over all the frames of a bake: how many have cloth through the skin, and the most pairs of triangles in one.
void count_crossings(benchmark::State& state, const Scene& scene) {
    std::size_t most = 0;
    int frames = 0;
    for (int frame = 0; frame <= last_frame(scene); ++frame) {
        const double time = frame / scene.settings.frame_rate;
        const Drawable skin = evaluate(scene, time).drawables.front();
        std::size_t pairs = 0;
        for (const Object* garment : scene.all<GarmentPart>()) {
            const Drawable cloth = *garment_mesh(scene, *garment, time);
            pairs += crossings(cloth.world_positions(), triangulate(*cloth.surface.mesh.topology),
                               skin.world_positions(), triangulate(*skin.surface.mesh.topology))
                         .size();
        }
        most = std::max(most, pairs);
        frames += pairs > 0 ? 1 : 0;
    }
    state.counters["frames"] = last_frame(scene) + 1;
    state.counters["crossed_frames"] = frames;
    state.counters["most_crossings"] = static_cast<double>(most);
}

void garment_sewn(benchmark::State& state) {
    Scene scene;
    for ([[maybe_unused]] auto pass : state) {
        scene = dressed_in("tshirt", tshirt_spacing);
    }
    count(state, scene);
}

void garment_command(benchmark::State& state) {
    testing::run_toile(state, {"toile", "dress", "--garment", "tshirt", "--spacing", tshirt_spacing, "-o", "a.toile"});
}

/// One frame of a drag, with the body's own solve; `garment_ms` is what it takes to make the frame from that body.
void garment_dragged(benchmark::State& state) {
    const Scene scene = dressed_in("tshirt", tshirt_spacing);
    const auto dragged_to = [&](double chest) {
        return after(scene, "set_body", {{"set", Value::Record{{"chest", chest}}}}, Solve::later).scene;
    };
    benchmark::DoNotOptimize(evaluate(dragged_to(0.9)));
    std::chrono::duration<double, std::milli> following{};
    int step = 0;
    for ([[maybe_unused]] auto pass : state) {
        const Scene changed = dragged_to(0.9 + 0.002 * (++step % 100));
        const auto began = std::chrono::steady_clock::now();
        benchmark::DoNotOptimize(evaluate(changed));
        following += std::chrono::steady_clock::now() - began;
    }
    state.counters["garment_ms"] = following.count() / step;
    count(state, scene);
}

/// Ten seconds of the generated walk, with the lead-in and all that is prepared.
void garment_walking(benchmark::State& state, const char* quality) {
    const Scene scene = after(dressed_in("dress", dress_spacing), "walk", {{"distance", 11.5}}).scene;
    Outcome baked;
    for ([[maybe_unused]] auto pass : state) {
        baked = after(scene, "bake_cloth", {{"quality", quality}});
    }
    state.counters["frames_per_second"] = 1 / baked.report.data.at("seconds_per_frame").number();
    count(state, baked.scene);
    count_crossings(state, baked.scene);
}

/// A BVH of a walk, made as long as asked by repeating the strides between the two frames, at least two seconds
/// apart, that are most alike. What differs between those is spread over the strides.
std::string repeated(const std::string& bvh, double seconds) {
    const std::size_t header = bvh.find("Frames:");
    std::istringstream text(bvh.substr(header));
    std::string word;
    Eigen::Index count = 0;
    double step = 0;
    text >> word >> count >> word >> word >> step;
    std::vector<double> numbers{std::istream_iterator<double>(text), std::istream_iterator<double>()};
    const Eigen::Map<Eigen::MatrixXd> frames(numbers.data(), std::ssize(numbers) / count, count);
    const auto turn = [&](Eigen::Index from, Eigen::Index to) -> Eigen::VectorXd {
        return (frames.col(to) - frames.col(from)).tail(frames.rows() - 3);
    };
    Eigen::Index first = 1;
    Eigen::Index last = count - 1;
    for (Eigen::Index from = 1; from < count; ++from) {
        for (Eigen::Index to = from + std::lround(2 / step); to < count; ++to) {
            if (turn(from, to).norm() < turn(first, last).norm()) {
                first = from;
                last = to;
            }
        }
    }
    const Eigen::VectorXd change = frames.col(last) - frames.col(first);
    const Eigen::Index length = std::lround(seconds / step) + 1;
    std::string result = fmt::format("{}Frames: {}\nFrame Time: {}\n", bvh.substr(0, header), length, step);
    for (Eigen::Index frame = 0; frame < length; ++frame) {
        const auto [rounds, into] = std::div(frame, last - first);
        Eigen::VectorXd row = frames.col(first + into) - change * into / (last - first);
        for (const int level_axis : {0, 2}) {
            row[level_axis] = frames(level_axis, first + into) + change[level_axis] * rounds;
        }
        result += fmt::format("{:.4f}\n", fmt::join(row, " "));
    }
    return result;
}

/// Ten seconds of a captured walk, at `final` quality.
void garment_captured(benchmark::State& state, const std::vector<const char*>& garments) {
    const char* corpus = std::getenv("TOILE_CORPUS");
    if (corpus == nullptr) {
        state.SkipWithError("TOILE_CORPUS is not set");
        return;
    }
    const auto file = std::filesystem::temp_directory_path() / fmt::format("toile-walk-{}.bvh", getpid());
    write_file(file, repeated(read_file(std::filesystem::path(corpus) / "bvh" / "cmu_12_01_walk.bvh"), 10));
    Scene scene = after(after({}, "add_body", {}).scene, "add_motion", {{"file", file.string()}}).scene;
    std::filesystem::remove(file);
    for (const char* garment : garments) {
        scene = after(scene, "dress", {{"garment", garment}}).scene;
    }
    for ([[maybe_unused]] auto pass : state) {
        scene = after(scene, "bake_cloth", {{"quality", "final"}}).scene;
    }
    count(state, scene);
    count_crossings(state, scene);
}

void once(benchmark::internal::Benchmark* benchmark) {
    benchmark->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
}

BENCHMARK(garment_sewn)->Apply(once);
BENCHMARK(garment_command)->Apply(once);
BENCHMARK(garment_dragged)->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(100);
BENCHMARK_CAPTURE(garment_walking, live, "live")->Apply(once);
BENCHMARK_CAPTURE(garment_walking, final, "final")->Apply(once);
BENCHMARK_CAPTURE(garment_captured, dress, {"dress"})->Apply(once);
BENCHMARK_CAPTURE(garment_captured, trousers_and_tshirt, {"trousers", "tshirt"})->Apply(once);

}  // namespace
}  // namespace toile
