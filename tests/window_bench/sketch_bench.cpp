#include <benchmark/benchmark.h>

#include <QApplication>
#include <QEventLoop>
#include <QTabletEvent>
#include <QWindow>
#include <chrono>
#include <random>

#include "support/files.h"
#include "toile/scene/canvas_part.h"
#include "window/main_window.h"

namespace toile::studio {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Short curves of 24 points all over ten sheets, one behind the other.
Scene scribbled(std::int64_t strokes) {
    constexpr int sheets = 10;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-1, 1);
    Scene scene;
    for (int sheet = 0; sheet < sheets; ++sheet) {
        auto part = std::make_shared<CanvasPart>();
        std::vector<sketch::Stroke> drawn(strokes / sheets);
        for (sketch::Stroke& stroke : drawn) {
            stroke.head.id = part->drawing.next_id++;
            stroke.head.style.medium = stroke.head.id % 2 == 0 ? sketch::Medium::ink : sketch::Medium::pencil;
            stroke.head.style.colour = Vec3(any(random), any(random), any(random)).cwiseAbs();
            Vec3 at(3 * any(random), 1.8F * any(random), 0);
            float heading = pi * any(random);
            for (int point = 0; point < 24; ++point) {
                stroke.points.push_back({.spot = {at}, .width = 0.012F});
                heading += 0.2F * any(random);
                at += 0.012F * Vec3(std::cos(heading), std::sin(heading), 0);
            }
        }
        part->drawing.layers[0].cels[0].strokes.append(drawn);
        Object canvas{.name = "Sheet", .part = part};
        // The pen draws on the last, which has others both in front of it and behind it.
        canvas.transform.translation = {0, 1.6F, 0.1F * static_cast<float>((sheet + 5) % sheets - 4)};
        scene.add(std::move(canvas));
    }
    return scene;
}

/// The real window on a laptop's screen, and a pen that draws curves all over it.
class Sitting {
public:
    explicit Sitting(std::int64_t strokes) {
        window_.resize(1366, 728);
        window_.studio().editor.replace_document(scribbled(strokes), true);
        window_.show();
        viewport().set_camera(0, {.eye = {0, 1.6F, 5}, .target = {0, 1.6F, 0}, .field_of_view = radians(40)});
        for (int drawn = -1; std::exchange(drawn, viewport().draw_count()) != viewport().draw_count() || drawn == 0;) {
            QEventLoop waiting;
            QTimer::singleShot(500, &waiting, &QEventLoop::quit);
            waiting.exec();
            QApplication::processEvents();
        }
    }

    [[nodiscard]] Viewport& viewport() const { return window_.studio().viewport; }

    void run(const char* action) const { window_.studio().actions.find(action)->trigger(); }

    void sample(QEvent::Type type = QEvent::TabletMove) {
        static const QPointingDevice pen("pen", 1, QInputDevice::DeviceType::Stylus, QPointingDevice::PointerType::Pen,
                                         QInputDevice::Capability::Position | QInputDevice::Capability::Pressure, 1, 3);
        travelled_ += type == QEvent::TabletPress ? 1 : 0.01;
        const QPointF at = viewport().mapTo(
            &window_, QPointF(430 + 330 * std::sin(travelled_), 290 + 220 * std::sin(1.3 * travelled_)));
        const bool lifted = type == QEvent::TabletRelease;
        QTabletEvent event(type, &pen, at, window_.mapToGlobal(at), lifted ? 0 : 0.7, 0, 0, 0, 0, 0, {},
                           type == QEvent::TabletMove ? Qt::NoButton : Qt::LeftButton,
                           lifted ? Qt::NoButton : Qt::LeftButton);
        QApplication::sendEvent(window_.windowHandle(), &event);
    }

    /// Returns once the window has shown a new picture.
    void show() const {
        const auto pictures = [this] { return viewport().draw_count() + viewport().wet_count(); };
        for (const int before = pictures(); pictures() == before;) {
            QApplication::processEvents();
        }
    }

private:
    MainWindow window_;
    double travelled_ = 0;
};

/// One iteration is a quick stroke by a pen that reports 200 times a second: 12 frames of 7 samples, and the lift.
void window_drawing(benchmark::State& state, const char* action) {
    constexpr int wet_frames = 12;
    Sitting sitting(state.range(0));
    sitting.run(action);
    // The first stroke compiles its shaders.
    sitting.sample(QEvent::TabletPress);
    sitting.show();
    sitting.sample(QEvent::TabletRelease);
    QApplication::processEvents();
    const int drafts = sitting.viewport().draft_count();
    double downs = 0;
    double lifts = 0;
    for ([[maybe_unused]] auto stroke : state) {
        auto start = Clock::now();
        sitting.sample(QEvent::TabletPress);
        for (int frame = 0; frame < wet_frames; ++frame) {
            for (int sample = 0; sample < 7; ++sample) {
                sitting.sample();
            }
            sitting.show();
            downs += frame == 0 ? seconds_since(start) : 0;
        }
        start = Clock::now();
        sitting.sample(QEvent::TabletRelease);
        sitting.show();
        lifts += seconds_since(start);
    }
    state.counters["frames_a_second"] = {wet_frames + 1, benchmark::Counter::kIsIterationInvariantRate};
    state.counters["first_frame_ms"] = {1000 * downs, benchmark::Counter::kAvgIterations};
    state.counters["lift_frame_ms"] = {1000 * lifts, benchmark::Counter::kAvgIterations};
    state.counters["drafts"] = sitting.viewport().draft_count() - drafts;
}

void by_the_clock(benchmark::internal::Benchmark* each) {
    each->Iterations(10)->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(window_drawing, ink, "use_ink")->Arg(100)->Arg(10'000)->Apply(by_the_clock);
BENCHMARK_CAPTURE(window_drawing, watercolour, "use_watercolour")->Arg(10'000)->Apply(by_the_clock);
BENCHMARK_CAPTURE(window_drawing, eraser, "tool_eraser")->Arg(10'000)->Apply(by_the_clock);

/// One frame of a walk around the drawing, which draws all of it again.
void window_orbiting(benchmark::State& state) {
    Sitting sitting(state.range(0));
    for ([[maybe_unused]] auto frame : state) {
        const View view = sitting.viewport().view();
        sitting.viewport().set_camera(0, navigated(view, Navigation::orbit, view.camera.target, {3, 0}));
        sitting.show();
    }
}
BENCHMARK(window_orbiting)->Arg(100)->Arg(10'000)->Apply(by_the_clock);

/// From a tablet event at the window to the strip that holds it.
void window_pen_sample(benchmark::State& state) {
    Sitting sitting(state.range(0));
    sitting.sample(QEvent::TabletPress);
    for ([[maybe_unused]] auto sample : state) {
        sitting.sample();
    }
    sitting.sample(QEvent::TabletRelease);
}
BENCHMARK(window_pen_sample)->Arg(100)->Arg(100'000)->Iterations(5000)->Unit(benchmark::kMicrosecond);

/// A whole stroke of 84 samples with its undo step and all that the panels do about it, but with no picture.
void window_stroke(benchmark::State& state) {
    Sitting sitting(state.range(0));
    for ([[maybe_unused]] auto stroke : state) {
        sitting.sample(QEvent::TabletPress);
        for (int sample = 0; sample < 84; ++sample) {
            sitting.sample();
        }
        sitting.sample(QEvent::TabletRelease);
    }
}
BENCHMARK(window_stroke)->Arg(100)->Arg(100'000)->Iterations(100)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile::studio

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    const toile::testing::ScratchFolder home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
        qputenv(name, home.path().c_str());
    }
    const QApplication application(argc, argv);
    toile::studio::prepare_application();
    benchmark::RunSpecifiedBenchmarks();
}
