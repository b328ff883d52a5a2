// Thinning motion capture: how long it takes, and how many keys it keeps beside Blender's Decimate.

#include "blender.h"
#include "toile/io/bvh.h"
#include "toile/ops/operation.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

std::optional<std::filesystem::path> captured_walk(benchmark::State& state) {
    if (const char* corpus = std::getenv("TOILE_CORPUS")) {
        return std::filesystem::path(corpus) / "bvh/cmu_12_01_walk.bvh";
    }
    state.SkipWithError("TOILE_CORPUS is not set");
    return std::nullopt;
}

/// Plays a clip forwards and backwards for that long. Its first frame is left out, since it is a T pose.
Clip lengthened(Clip clip, double seconds) {
    const int period = 2 * (clip.frame_count - 2);
    clip.frame_count = 1 + static_cast<int>(std::lround(seconds / clip.frame_time));
    const auto repeat = [&]<class T>(ChunkedArray<T>& array) {
        std::vector<T> items;
        for (int frame = 0; frame < clip.frame_count && array.size() > 1; ++frame) {
            items.push_back(array[1 + std::min(frame % period, period - frame % period)]);
        }
        if (!items.empty()) {
            array.assign(items);
        }
    };
    for (Track& track : clip.tracks) {
        repeat(track.rotations);
        repeat(track.translations);
    }
    return clip;
}

/// Times the whole operation, and counts what it reports.
void thin(benchmark::State& state, Clip clip) {
    const auto motion = std::make_shared<MotionPart>();
    motion->source = std::make_shared<const Clip>(std::move(clip));
    Scene scene;
    scene.add({.name = "capture", .part = motion});
    Context context;
    while (state.KeepRunning()) {
        const Value data = perform(scene, {"thin_clip", Value::Record{{"tolerance", "5mm"}}}, context).report.data;
        state.counters["samples"] = data.at("samples").number();
        state.counters["keys"] = data.at("keys").number();
        state.counters["error_mm"] = 1e3 * data.at("max_error").number();
    }
}

void thin_minutes_of_capture(benchmark::State& state) {
    if (const auto file = captured_walk(state)) {
        thin(state, lengthened(read_bvh(*file).clip, 60.0 * static_cast<double>(state.range(0))));
    }
}

void thin_beside_blender(benchmark::State& state) {
    const auto file = captured_walk(state);
    if (!file) {
        return;
    }
    const Clip clip = read_bvh(*file).clip;
    const auto last_bone = [](const Clip& read) { return read.skeleton->sites.front().offset.norm(); };
    const float metres = last_bone(clip) / last_bone(read_bvh(*file, {.units = LengthUnit::m}).clip);
    const auto blender = testing::run_blender(state, TOILE_BENCH "/blender_decimate.py",
                                              fmt::format("'{}' {} 0.005", file->string(), metres));
    if (blender) {
        thin(state, clip);
        state.counters["blender_keys"] = blender->at("keys").number();
        state.counters["blender_error_mm"] = 1e3 * blender->at("max_error").number();
    }
}

BENCHMARK(thin_minutes_of_capture)->Arg(1)->Arg(10)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(thin_beside_blender)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace toile
