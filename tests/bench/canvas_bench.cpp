// Opening a large drawing, lines on a body, and in-between views.

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <random>

#include "run_toile.h"
#include "toile/io/toile_file.h"
#include "toile/motion/walk.h"
#include "toile/scene/body_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/solve.h"
#include "toile/sketch/strips.h"

namespace toile {
namespace {

/// Curls of 50 points, a quarter of a second's samples, in a square of 4 m. As with a real pen, no two are alike.
sketch::StrokeList curls(int count, std::mt19937& random) {
    std::uniform_real_distribution<float> share(-1, 1);
    std::vector<sketch::Stroke> strokes(count);
    for (int number = 0; number < count; ++number) {
        sketch::Stroke& stroke = strokes[number];
        stroke.head.id = number + 1;
        Vec3 place{2 * share(random), 2 * share(random), 0};
        const float heading = pi * share(random);
        const float bend = 1.5F * share(random);
        for (int point = 0; point < 50; ++point) {
            const float along = (static_cast<float>(point) + 0.05F * share(random)) / 50 + 0.01F;
            place += 0.002F * Vec3(std::cos(heading + bend * along), std::sin(heading + bend * along), 0);
            stroke.points.push_back({.spot = {place}, .width = 0.003F * std::sin(3 * along), .time = along / 4});
        }
    }
    sketch::StrokeList list;
    list.append(strokes);
    return list;
}

void save_100_000_strokes(const std::filesystem::path& path) {
    std::mt19937 random(1);
    Scene scene;
    for (int sheet = 0; sheet < 10; ++sheet) {
        const int row = sheet / 4;
        const auto part = std::make_shared<CanvasPart>();
        part->drawing.layers[0].cels[0].strokes = curls(10'000, random);
        part->drawing.next_id = 10'001;
        scene.add(
            {.name = "Canvas", .transform = {.translation = Vec3(5 * (sheet % 4), 5 * row, -sheet)}, .part = part});
    }
    save_scene(scene, path);
}

void open_100_000_strokes(benchmark::State& state, std::vector<std::string> words) {
    const auto path = std::filesystem::temp_directory_path() / ("toile-strokes-" + std::to_string(getpid()) + ".toile");
    save_100_000_strokes(path);
    // A child's peak of memory starts at its parent's.
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
    words.push_back(path);
    testing::run_toile(state, words);
    state.counters["file_MB"] = static_cast<double>(std::filesystem::file_size(path)) / (1U << 20U);
    std::filesystem::remove(path);
}

void thrice_by_the_clock(benchmark::internal::Benchmark* settings) {
    settings->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(3);
}
BENCHMARK_CAPTURE(open_100_000_strokes, and_list, {"toile", "info"})->Apply(thrice_by_the_clock);
BENCHMARK_CAPTURE(open_100_000_strokes, and_render, {"toile", "render", "-o", "all.png"})->Apply(thrice_by_the_clock);

/// A body that walks, with a canvas on its skin.
const Scene& walker() {
    static const Scene made = [] {
        Scene scene;
        const auto walk = std::make_shared<MotionPart>();
        walk->body = scene.add({.name = "Body", .part = std::make_shared<BodyPart>()});
        walk->walk = std::make_shared<const Walk>(Walk{.distance = 4});
        scene.add({.name = "Walk", .part = walk});
        scene = refreshed(scene);
        const auto canvas = std::make_shared<CanvasPart>();
        canvas->lay_on(scene, walk->body);
        scene.add({.name = "Skin", .part = canvas});
        return scene;
    }();
    return made;
}

/// A wave of 200 samples down the trunk, of a width in millimetres, from pixels to triangles.
void stroke_on_a_body(benchmark::State& state) {
    const View view{{.eye = {0, 1.1F, 2}, .target = {0, 1.1F, 0}}};
    const sketch::Support skin = support_of(evaluate(walker()).canvases.at(0), view.camera);
    const float width = static_cast<float>(state.range(0)) / 1000;
    sketch::Strips strips;
    for ([[maybe_unused]] const auto pass : state) {
        sketch::Stroke stroke;
        for (int sample = 0; sample < 200; ++sample) {
            const Vec2 pixel(640 + 50 * std::sin(sample / 20.0), 220 + 1.5 * sample);
            extend_line(stroke.points, {.spot = spot_under(skin, view, pixel).value(), .width = width}, skin, view);
        }
        strips.clear();
        add_wrapped_strip(stroke.view(), *skin.facets, strips);
    }
    state.counters["triangles"] = static_cast<double>(strips.triangles.size());
}
BENCHMARK(stroke_on_a_body)->Arg(3)->Arg(20)->Arg(100)->Unit(benchmark::kMillisecond);

void canvas_follows_a_walk(benchmark::State& state) {
    const Scene& scene = walker();
    int frame = 0;
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(evaluate(scene, frame++ % 48 / 24.0));
    }
}
BENCHMARK(canvas_follows_a_walk)->Unit(benchmark::kMillisecond);

/// Two drawings of so many strokes each, from a new side each time.
void in_between_view(benchmark::State& state) {
    std::mt19937 random(1);
    sketch::Shown shown;
    std::vector<sketch::Cel>& views = shown.layers.emplace_back().views;
    for (const Vec3& side : {Vec3(0, 0, 1), Vec3(1, 0, 0)}) {
        views.push_back({.strokes = curls(static_cast<int>(state.range(0)), random), .seen_from = side});
    }
    std::uniform_real_distribution<float> angle(0.2F, 1.3F);
    for ([[maybe_unused]] const auto pass : state) {
        const Camera camera{.eye = turn(angle(random), Vec3::UnitY()) * Vec3(0, 0, 5), .target = Vec3::Zero()};
        benchmark::DoNotOptimize(seen_by(shown, Affine::Identity(), camera));
    }
}
BENCHMARK(in_between_view)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
