// Strokes on ten sheets at 1280x720, until the pixels are in a framebuffer.

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <chrono>
#include <random>

#include "toile/sketch/pen.h"
#include "toile/sketch/shown.h"
#include "view/egl_context.h"
#include "view/gl.h"

namespace toile {
namespace {

constexpr int sheets = 10;
constexpr ObjectId middle_sheet = 5;

/// Short curves of 24 points in ink and pencil all over the view, and a renderer that shows them.
class Easel {
public:
    explicit Easel(std::int64_t count) {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> any(-1, 1);
        for (ObjectId sheet = 1; sheet <= sheets; ++sheet) {
            std::vector<sketch::Stroke> strokes(count / sheets);
            for (sketch::Stroke& stroke : strokes) {
                stroke.head.id = ++last_id_;
                stroke.head.style.medium = last_id_ % 2 == 0 ? sketch::Medium::ink : sketch::Medium::pencil;
                stroke.head.style.colour = Vec3::NullaryExpr([&] { return std::abs(any(random)); });
                Vec3 at = Vec3::NullaryExpr([&] { return any(random); }).cwiseProduct(Vec3(3, 1.8F, 0));
                float heading = pi * any(random);
                for (int point = 0; point < 24; ++point) {
                    stroke.points.push_back({.spot = {at}, .width = 0.012F});
                    heading += 0.2F * any(random);
                    at += 0.012F * Vec3(std::cos(heading), std::sin(heading), 0);
                }
            }
            const auto shown = std::make_shared<sketch::Shown>();
            shown->layers.emplace_back().strokes.append(strokes);
            frame_.canvases.push_back({sheet, shown, Affine(Eigen::Translation3f(0, 0, 0.1F * sheet - 0.5F))});
            middle_ = sheet == middle_sheet ? &shown->layers[0].strokes : middle_;
        }
        window_.draw_into(view.size);
    }

    void draw(Quality quality = Quality::full) {
        renderer.draw(frame_, view.camera, {.background = Background::paper, .quality = quality, .grid = false},
                      {window_.framebuffer(), view.size});
        glFinish();
    }

    void draw_wet(const sketch::WetStroke& stroke) {
        renderer.draw_wet(stroke, middle_sheet, {window_.framebuffer(), view.size});
        glFinish();
    }

    void add(sketch::Stroke stroke) {
        stroke.head.id = ++last_id_;
        middle_->append({&stroke, 1});
    }

    void erase(std::size_t index) {
        const sketch::StrokeId id = middle_->chunks[0]->heads[index].id;
        middle_->rewrite([&](const sketch::StrokeView& stroke) {
            return stroke.head.id == id ? std::optional(std::vector<sketch::Stroke>()) : std::nullopt;
        });
    }

private:
    gl::EglContext context_;
    gl::EglContext::Current current_{context_};

public:
    Renderer renderer;
    View view{{.eye = {0, 0, 5}, .target = {0, 0, 0}, .field_of_view = radians(40)}, {}};

private:
    gl::Canvas window_{gl::Canvas::Holds::colour};
    Frame frame_;
    sketch::StrokeList* middle_ = nullptr;
    sketch::StrokeId last_id_ = 0;
};

double milliseconds_of(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void in_real_time(benchmark::internal::Benchmark* timed) {
    timed->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

/// From strokes in memory: their triangles are made, sent and drawn. Run it alone to read `peak_MB`.
void strokes_first_picture(benchmark::State& state) {
    Easel easel(state.range(0));
    for ([[maybe_unused]] auto pass : state) {
        easel.draw();
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
    state.counters["resident_MB"] = static_cast<double>(easel.renderer.uploads().resident_bytes) / (1 << 20);
    state.SetLabel(easel.renderer.name());
}
BENCHMARK(strokes_first_picture)->Arg(10'000)->Arg(100'000)->Iterations(1)->Apply(in_real_time);

void strokes_orbited(benchmark::State& state) {
    Easel easel(state.range(0));
    easel.draw();
    for ([[maybe_unused]] auto pass : state) {
        easel.view.camera.eye.x() += 0.01F;
        easel.draw(Quality::draft);
    }
    state.counters["stroke_bytes"] = static_cast<double>(easel.renderer.uploads().stroke_bytes);
}
BENCHMARK(strokes_orbited)->Arg(1000)->Arg(10'000)->Iterations(5)->Apply(in_real_time);

/// One iteration is a quick stroke on the middle sheet: 12 frames of 7 samples, and the frame in which it is added.
void strokes_drawn_on(benchmark::State& state, sketch::Medium medium) {
    constexpr int wet_frames = 12;
    Easel easel(state.range(0));
    easel.draw();
    float travelled = 0;
    double lifts = 0;
    double slowest = 0;
    std::size_t bytes = 0;
    for ([[maybe_unused]] auto pass : state) {
        sketch::WetStroke wet(sketch::brush_of(medium), {});
        for (int sample = 1; sample <= 7 * wet_frames; ++sample) {
            travelled += 0.01F;
            const Vec2 pixel(640 + 500 * std::sin(travelled), 360 + 300 * std::sin(1.3F * travelled));
            wet.add({.pixel = pixel, .pressure = 0.7F, .seconds = 0.005 * sample}, easel.view);
            if (sample % 7 == 0) {
                slowest = std::max(slowest, milliseconds_of([&] { easel.draw_wet(wet); }));
            }
        }
        easel.add(wet.finished());
        lifts += milliseconds_of([&] { easel.draw(); });
        bytes += easel.renderer.uploads().stroke_bytes;
    }
    state.counters["frames_a_second"] = {wet_frames + 1, benchmark::Counter::kIsIterationInvariantRate};
    state.counters["slowest_wet_ms"] = slowest;
    state.counters["lift_ms"] = {lifts, benchmark::Counter::kAvgIterations};
    state.counters["lift_bytes"] = {static_cast<double>(bytes), benchmark::Counter::kAvgIterations};
}
BENCHMARK_CAPTURE(strokes_drawn_on, ink, sketch::Medium::ink)
    ->Arg(100)
    ->Arg(10'000)
    ->Iterations(20)
    ->Apply(in_real_time);
BENCHMARK_CAPTURE(strokes_drawn_on, wash, sketch::Medium::watercolour)
    ->Arg(10'000)
    ->Iterations(20)
    ->Apply(in_real_time);

void strokes_one_erased(benchmark::State& state) {
    Easel easel(state.range(0));
    easel.draw();
    for ([[maybe_unused]] auto pass : state) {
        easel.erase(100);
        easel.draw();
    }
}
BENCHMARK(strokes_one_erased)->Arg(10'000)->Iterations(50)->Apply(in_real_time);

}  // namespace
}  // namespace toile
