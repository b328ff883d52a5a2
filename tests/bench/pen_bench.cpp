// The stroke library alone: a pen's samples, strips, merging, filling and picking.

#include <benchmark/benchmark.h>

#include <ctime>

#include "support/coverage.h"
#include "support/hands.h"
#include "support/tubes.h"
#include "toile/sketch/editing.h"
#include "toile/sketch/regions.h"

namespace toile {
namespace {

using namespace sketch;

/// Of this thread's work, so that the slowest sample is not merely one during which another program ran.
double microseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

/// One stroke of as many samples as the argument says, or until it is full. The counters are microseconds a sample.
void pen_sample(benchmark::State& state, bool on_a_tube, float step_pixels, float stabiliser) {
    Support support;
    if (on_a_tube) {
        support = {Affine(Eigen::Translation3f(0, -0.5F, -0.4F)),
                   std::make_shared<const Facets>(testing::prisms({testing::circle(0.4F, 0, 128)}))};
    }
    Brush brush = brush_of(Medium::ink);
    brush.stabiliser = stabiliser;
    const View view = testing::millimetre_view();
    benchmark::DoNotOptimize(spot_under(support, view, {500, 500}));
    std::vector<double> times;
    for ([[maybe_unused]] const auto pass : state) {
        WetStroke wet(brush, support);
        times.clear();
        for (int sample = 0; sample < state.range(0) && !wet.full(); ++sample) {
            const double way = static_cast<double>(step_pixels) * sample / 200;
            const PenSample pen{.pixel = Vec2(500 + 200 * std::sin(way), 500 + 120 * std::sin(1.7 * way)),
                                .pressure = 0.7F + 0.3F * std::sin(0.05F * static_cast<float>(sample)),
                                .seconds = sample / 200.0};
            const double start = microseconds();
            wet.add(pen, view);
            times.push_back(microseconds() - start);
        }
    }
    const auto median = [](std::vector<double> some) {
        std::ranges::sort(some);
        return some[some.size() / 2];
    };
    state.counters["median"] = median(times);
    state.counters["last_100"] = median({times.end() - 100, times.end()});
    state.counters["slowest"] = std::ranges::max(times);
}
BENCHMARK_CAPTURE(pen_sample, plane, false, 2, 6)->Arg(200)->Arg(98'000)->Iterations(1);
BENCHMARK_CAPTURE(pen_sample, plane_slow_hand, false, 0.1F, 6)->Arg(5000)->Iterations(1);
BENCHMARK_CAPTURE(pen_sample, plane_stabiliser_100, false, 0.5F, 100)->Arg(5000)->Iterations(1);
BENCHMARK_CAPTURE(pen_sample, tube, true, 2, 6)->Arg(200)->Arg(20'000)->Iterations(1);
BENCHMARK_CAPTURE(pen_sample, tube_slow_hand, true, 0.1F, 6)->Arg(2000)->Iterations(1);
BENCHMARK_CAPTURE(pen_sample, tube_stabiliser_100, true, 0.5F, 100)->Arg(2000)->Iterations(1);

/// Waves of ink, each of 64 samples and 20 cm long, in rows of 300.
std::vector<Stroke> waves(int count) {
    const auto wave = [](float along) { return Vec2(0.2F * along, 0.02F * std::sin(8 * along)); };
    std::vector<Stroke> strokes(count, testing::penned(testing::sampled(64, wave), brush_of(Medium::ink)));
    for (int number = 0; number < count; ++number) {
        const int row = number / 300;
        strokes[number].head.id = number + 1;
        for (Point& point : strokes[number].points) {
            point.spot.at += Vec3(0.22F * static_cast<float>(number % 300), 0.05F * static_cast<float>(row), 0);
        }
    }
    return strokes;
}

void flat_strips(benchmark::State& state, bool scribbled) {
    const std::vector<Stroke> strokes = scribbled ? testing::scribble() : waves(256);
    Strips strips;
    double points = 0;
    for ([[maybe_unused]] const auto pass : state) {
        strips.clear();
        for (const Stroke& stroke : strokes) {
            add_flat_strip(stroke.view(), strips);
            points += static_cast<double>(stroke.points.size());
        }
    }
    state.counters["per_point"] = {points, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}
BENCHMARK_CAPTURE(flat_strips, waves, false)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(flat_strips, scribble, true)->Unit(benchmark::kMicrosecond);

void merge_a_scribble(benchmark::State& state) {
    const std::vector<Stroke> strokes = testing::scribble();
    Stroke region;
    for ([[maybe_unused]] const auto pass : state) {
        region = merged(testing::views_of(strokes));
    }
    Strips lines;
    for (const Stroke& stroke : strokes) {
        add_flat_strip(stroke.view(), lines);
    }
    testing::Coverage before(0.4F, 800);
    testing::Coverage after(0.4F, 800);
    before.add(lines);
    after.add(testing::strips_of(region));
    state.counters["triangles_before"] = static_cast<double>(lines.triangles.size());
    state.counters["triangles_after"] = static_cast<double>(testing::strips_of(region).triangles.size());
    state.counters["percent_changed"] = 100 * before.change_to(after);
}
BENCHMARK(merge_a_scribble)->Unit(benchmark::kMillisecond);

void fill_a_ring_among_strokes(benchmark::State& state) {
    std::vector<Stroke> strokes = waves(static_cast<int>(state.range(0)));
    strokes.push_back(testing::line_of(testing::arc(0.3F, 0, 6.2F), 0.01F));
    const std::vector<StrokeView> views = testing::views_of(strokes);
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(filled(views, {-0.1F, -0.1F}, 0.03F, {}));
    }
}
BENCHMARK(fill_a_ring_among_strokes)->Arg(100)->Arg(100'000)->Unit(benchmark::kMillisecond);

void click_among_strokes(benchmark::State& state) {
    StrokeList strokes;
    strokes.append(waves(static_cast<int>(state.range(0))));
    const auto click = [&] { return stroke_at(strokes, {}, testing::millimetre_view(), {500, 500}, 5); };
    benchmark::DoNotOptimize(click());
    for ([[maybe_unused]] const auto pass : state) {
        benchmark::DoNotOptimize(click());
    }
}
BENCHMARK(click_among_strokes)->Arg(100)->Arg(100'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace toile
