// Operations on strokes through a Document, with its history, in a scene of few strokes and in one of very many.

#include <benchmark/benchmark.h>

#include <cmath>

#include "toile/core/fields.h"
#include "toile/ops/document.h"
#include "toile/ops/sketch.h"
#include "toile/scene/canvas_part.h"

namespace toile {
namespace {

constexpr ObjectId canvas = 1;

/// A wave of 32 points, 10 cm long. They fill rows of 400 from the origin.
sketch::Stroke wave(int number) {
    const int row = number / 400;
    const Vec3 start(0.12F * static_cast<float>(number % 400), 0.05F * static_cast<float>(row), 0);
    sketch::Stroke stroke;
    stroke.head.id = number + 1;
    for (int point = 0; point < 32; ++point) {
        const float along = static_cast<float>(point) / 31;
        stroke.points.push_back(
            {.spot = {start + Vec3(0.1F * along, 0.01F * std::sin(6 * along), 0)}, .width = 0.004F, .time = along / 4});
    }
    return stroke;
}

Scene scene_of(std::int64_t count) {
    std::vector<sketch::Stroke> strokes;
    strokes.reserve(count);
    for (int number = 0; number < count; ++number) {
        strokes.push_back(wave(number));
    }
    const auto part = std::make_shared<CanvasPart>();
    part->drawing.layers[0].cels[0].strokes.append(strokes);
    part->drawing.next_id = count + 1;
    Scene scene;
    scene.add({.name = "Canvas", .part = part});
    return scene;
}

/// 256 strokes each pass, which is one chunk from empty to full.
void add_stroke_as_a_step(benchmark::State& state) {
    const Scene scene = scene_of(state.range(0));
    const sketch::Stroke stroke = wave(0);
    Document document;
    while (state.KeepRunningBatch(256)) {
        state.PauseTiming();
        document.reset(scene);
        state.ResumeTiming();
        for (int count = 0; count < 256; ++count) {
            document.apply(add_stroke_call(canvas, 0, 0, stroke));
        }
    }
}
BENCHMARK(add_stroke_as_a_step)->Arg(100)->Arg(100'000)->Unit(benchmark::kMicrosecond);

void preview(benchmark::State& state, const Call& call) {
    Document document(scene_of(state.range(0)));
    document.preview(call);
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(document.preview(call));
    }
}

/// A path of 200 samples along the first row.
void preview_the_eraser(benchmark::State& state) {
    Value::List path;
    for (int sample = 0; sample < 200; ++sample) {
        path.insert(path.end(), {240 + 4 * sample, 360 + 5 * std::sin(sample / 5.0)});
    }
    const Camera camera{.eye = {2, 0, 4}, .target = {2, 0, 0}};
    preview(state, {"erase_strokes", Value::Record{{"camera", to_value(camera)}, {"path", path}}});
}
BENCHMARK(preview_the_eraser)->Arg(100)->Arg(100'000)->Unit(benchmark::kMicrosecond);

/// The newest 50.
void preview_a_move_of_strokes(benchmark::State& state) {
    Value::List ids;
    for (int back = 0; back < 50; ++back) {
        ids.emplace_back(state.range(0) - back);
    }
    preview(state, {"transform_strokes", Value::Record{{"strokes", ids}, {"turn", 0.1}}});
}
BENCHMARK(preview_a_move_of_strokes)->Arg(100)->Arg(100'000)->Unit(benchmark::kMicrosecond);

void preview_a_move_of_the_canvas(benchmark::State& state) {
    preview(state,
            {"set_property",
             Value::Record{{"object", canvas}, {"path", "transform.translation"}, {"value", Value::List{1, 0, 0}}}});
}
BENCHMARK(preview_a_move_of_the_canvas)->Arg(100)->Arg(100'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace toile
