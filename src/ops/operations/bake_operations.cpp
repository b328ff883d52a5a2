#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "bodies.h"
#include "cloth/cloths.h"
#include "garment/garments.h"
#include "lookup.h"
#include "registry.h"
#include "toile/cloth/crossings.h"
#include "toile/cloth/sheet.h"
#include "toile/core/disjoint_sets.h"
#include "toile/ops/cloth.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/live_garments.h"

namespace toile {
namespace {

/// Of a bake in a scene where nothing plays.
constexpr double usual_seconds = 3;

/// How the cloth lies at a time.
Value measure_cloth(const Scene& scene, std::optional<double> time) {
    const SceneCloth setup = cloth_and_garments_at(scene, time);
    const std::vector<Vec3>& positions = setup.state.positions;
    // The two sides of a seam that is shut are one surface.
    DisjointSets sewn(positions.size());
    for (const auto& [from, to] : setup.cloth.stitches) {
        if ((positions[from] - positions[to]).norm() < shut_seam_gap) {
            sewn.join(from, to);
        }
    }
    std::vector<Triangle> triangles = triangles_of(setup.cloth);
    for (Triangle& corners : triangles) {
        std::ranges::transform(corners, corners.begin(), [&](Index vertex) { return sewn.group_of(vertex); });
    }
    std::size_t through_colliders = 0;
    for (const Collider& collider : setup.world.colliders) {
        through_colliders += crossings(positions, triangles, collider.positions, collider.triangles).size();
    }
    return Value::Record{{"vertices", positions.size()},
                         {"max_strain", largest_stretch(setup.cloth, positions)},
                         {"self_crossings", crossings(positions, triangles).size()},
                         {"collider_crossings", through_colliders},
                         {"seam_gap", seam_gap(setup.cloth, positions)}};
}

enum class BakeQuality { live, final };

constexpr auto enum_names(BakeQuality /*tag*/) {
    return std::array{"live", "final"};
}

struct BakeCloth {
    std::optional<double> seconds;
    std::optional<int> last;
    std::optional<int> from;
    bool anew = false;
    BakeQuality quality = BakeQuality::final;

    static void fields(auto& self, auto&& field) {
        field(self.seconds, {.name = "seconds",
                             .help = "When it ends; else when the scene does, or at 3 s where nothing plays",
                             .quantity = Quantity::time,
                             .minimum = 0});
        field(self.last, {.name = "last", .help = "Or its last frame", .minimum = 0});
        field(self.from,
              {.name = "from",
               .help = "A baked frame to go on from, stale or not; else the last of a bake that is not stale",
               .minimum = 0});
        field(self.anew, {.name = "anew", .help = "Whether it starts again, whatever is baked"});
        field(self.quality,
              {.name = "quality", .help = "`live` moves garments alone, cheaply, and always starts anew"});
    }
    void validate() const {
        if (seconds && last) {
            throw Error("give either seconds or the last frame");
        }
        if (from && (anew || quality == BakeQuality::live)) {
            throw Error("a bake that starts anew goes on from no frame");
        }
    }

    [[nodiscard]] int final_frame(const Scene& scene) const {
        const double playing = duration(scene);
        const double frames = seconds.value_or(playing > 0 ? playing : usual_seconds) * scene.settings.frame_rate;
        return last.value_or(static_cast<int>(std::min(std::ceil(frames - 0.01), 1e9)));
    }

    void run(Work& work) const {
        drape_stale(work);
        const int end = final_frame(work.scene);
        if (quality == BakeQuality::live) {
            bake_live(work, end);
            return;
        }
        if (from && *from > end) {
            throw Error(fmt::format("cannot go on from frame {} to frame {}, which comes before it", *from, end));
        }
        const BakeStatus before = bake_status(work.scene);
        const bool resumes = !anew && !before.stale && !before.live && before.frames > 0;
        const std::optional<int> first = from || !resumes ? from : std::min(before.frames - 1, end);
        const auto began = std::chrono::steady_clock::now();
        ClothBaker baker(work.scene, first, end);
        warn_of_start(baker.setup(), work.report);
        simulate(baker, first, work);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        if (first && first == end && before.frames == end + 1 && !before.stale) {
            work.report.notes.emplace_back("the cloth is baked that far already");
        } else {
            work.scene = baker.baked();
        }
        if (resumes && before.frames > end + 1) {
            work.report.warnings.push_back(
                fmt::format("frames {} to {} of the bake were dropped", end + 1, before.frames - 1));
        }
        report(baker, took.count(), work);
    }

    static void bake_live(Work& work, int end) {
        const auto began = std::chrono::steady_clock::now();
        work.scene = baked_live(work.scene, end, work.context.progress);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        const double seconds = end / work.scene.settings.frame_rate;
        Value& data = work.report.data = measure_cloth(work.scene, seconds);
        data["frames"] = end + 1;
        data["duration"] = seconds;
        data["seconds_per_frame"] = took.count() / (seconds + cloth_surroundings(work.scene).lead_in) / 24;
        if (!work.scene.all<ClothPart>().empty()) {
            work.report.warnings.emplace_back("live quality moves garments alone: other cloth needs final quality");
        }
    }

    static void warn_of_start(const SceneCloth& setup, Report& report) {
        constexpr float unusually_large = 30;
        const Box box = bounds(setup.state.positions);
        if (setup.world.floor && box.min().y() < -0.01F) {
            report.warnings.emplace_back(
                "cloth starts under the floor, which lifts it; turn the floor off if it should not");
        }
        if (const float size = box.sizes().maxCoeff(); size > unusually_large) {
            report.warnings.push_back(fmt::format(
                "the cloth is {:.0f} m across; if its file is not in metres, give its unit (--units)", size));
        }
    }

    static void simulate(ClothBaker& baker, std::optional<int> first, Work& work) {
        const auto show = [&] {
            const ClothState& state = baker.state();
            Frame frame{.time = baker.frame_count() > 0 ? state.time : 0};
            for (const Object* cloth : work.scene.all<ClothPart>()) {
                if (cloth->visible) {
                    cloth->part->evaluate({work.scene, *cloth, std::nullopt, Affine::Identity()}, frame);
                }
            }
            show_cloth(baker.setup().spans, state.positions, frame);
            for (const ClothSpan& span : baker.setup().spans) {
                if (const Object& garment = work.scene.at(span.object); garment.visible && garment.as<GarmentPart>()) {
                    frame.drawables.push_back({garment.id});
                    show_garment(garment,
                                 {garment.id, {.mesh = {nullptr, ChunkedArray<Vec3>(span.of(state.positions))}}},
                                 frame);
                }
            }
            work.context.show(std::move(frame));
        };
        try {
            baker.run(work.context.progress, work.context.show ? std::function<void()>(show) : nullptr);
        } catch (const Cancelled&) {
            const int reached = baker.frame_count() - 1;
            if (reached <= first.value_or(0)) {
                throw;
            }
            work.report.data["frames"] = reached + 1;
            work.report.notes.push_back(fmt::format("the bake was stopped after frame {}", reached));
            throw BakeStopped({baker.baked(), work.report},
                              {"bake_cloth", to_value(BakeCloth{.last = reached, .from = first, .anew = !first})});
        }
    }

    static void report(const ClothBaker& baker, double took, Work& work) {
        const int frames = baker.frame_count();
        const double end = (frames - 1) / work.scene.settings.frame_rate;
        const double simulated = baker.seconds();
        Value& data = work.report.data = measure_cloth(work.scene, end);
        data["frames"] = frames;
        data["duration"] = end;
        data["steps"] = baker.tally().steps;
        data["retries"] = baker.tally().retries;
        data["seconds_per_frame"] = simulated > 0 ? took / simulated / 24 : 0;
        if (const double gap = data.at("seam_gap").number(); gap > 5 * shut_seam_gap) {
            work.report.warnings.push_back(
                fmt::format("a seam is still open by {} at the end", format_amount(gap, Quantity::length)));
        }
        const double limit = std::ranges::max(baker.setup().cloth.fabrics, {}, &Fabric::strain_limit).strain_limit;
        if (const double strain = data.at("max_strain").number(); strain > 1.5 * limit) {
            work.report.warnings.push_back(
                fmt::format("cloth is stretched by {:.0f}% at the end, past its limit of {:.0f}%: its pins pull apart, "
                            "or it is too small or caught",
                            100 * strain, 100 * limit));
        }
        if (const double crossed = data.at("self_crossings").number() + data.at("collider_crossings").number();
            crossed > 0) {
            work.report.warnings.push_back(
                fmt::format("{:.0f} pairs of triangles still cross at the end: cloth started too deep, or is pinched "
                            "in a body that passes through itself",
                            crossed));
        }
        if (const auto& failure = bake_of(*simulated_objects(work.scene).front())->failure) {
            data["failure"] = to_value(*failure);
            work.report.warnings.push_back(failure->message);
        }
    }
};

struct ClearBake {
    static void fields(auto& /*self*/, auto&& /*field*/) {}

    void run(Work& work) const {
        if (work.scene.all<GarmentPart>().empty()) {
            std::ignore = cloths_for(work.scene, {});
        }
        for (const Scene before = work.scene; const auto& object : before.objects()) {
            drop_bake(work.scene, object->id);
        }
    }
};

/// Makes `start` the cloth's, and `time` the moment that it fits. A bake would hide it, and so goes.
void restart(Scene& scene, ObjectId id, const ChunkedArray<Vec3>& start, std::optional<double> time) {
    drop_bake(scene, id);
    if (scene.at(id).as<ClothPart>()->start.chunks() != start.chunks()) {
        edit_part<ClothPart>(scene, id, [&](ClothPart& part) { part.start = start; });
    }
    ClothSurroundings surroundings = cloth_surroundings(scene);
    surroundings.placed_at = placing_time(scene, time);
    set_surroundings(scene, surroundings);
}

struct ShapeCloth {
    struct Shape {
        Value cloth;
        std::vector<Vec3> positions;

        static void fields(auto& self, auto&& field) {
            field(self.cloth, cloth_parameter);
            field(self.positions, {.name = "positions",
                                   .help = "Of each vertex, in the world",
                                   .quantity = Quantity::length,
                                   .minimum = -1e6,
                                   .maximum = 1e6,
                                   .required = true});
        }
    };

    std::vector<Shape> shapes;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.shapes, {.name = "shapes", .help = "For each cloth; if left out, those that are baked at the time"});
        field(self.time, placed_parameter);
    }

    void run(Work& work) const {
        if (shapes.empty() && (!time || bake_status(work.scene).frames == 0)) {
            throw Error("give shapes, or a time at which the cloth is baked");
        }
        for (const ObjectId id : shapes.empty() ? cloths_for(work.scene, {}) : std::vector<ObjectId>()) {
            restart(work.scene, id, work.scene.at(id).as<ClothPart>()->positions(time), time);
        }
        for (const Shape& shape : shapes) {
            const Object& cloth = cloth_for(work.scene, shape.cloth);
            if (const Index count = cloth.as<ClothPart>()->vertex_count(); shape.positions.size() != count) {
                throw Error(fmt::format("'{}' has {} vertices, not {}", cloth.name, count, shape.positions.size()));
            }
            const Affine object_from_world = world_from_object(work.scene, cloth.id, time).inverse();
            std::vector<Vec3> start = shape.positions;
            for (Vec3& position : start) {
                position = object_from_world * position;
                if (!position.allFinite()) {
                    throw Error(fmt::format("a position of '{}' is not a number", cloth.name));
                }
            }
            restart(work.scene, cloth.id, ChunkedArray<Vec3>(start), time);
        }
    }
};

struct ResetCloth {
    Value cloth;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.cloth, cloths_parameter);
        field(self.time, placed_parameter);
    }

    void run(Work& work) const {
        const std::vector<ObjectId> ids = cloths_for(work.scene, cloth);
        // The other cloths still fit the moment that they did.
        const bool all = ids.size() == work.scene.all<ClothPart>().size();
        for (const ObjectId id : ids) {
            restart(work.scene, id, {}, all ? time : cloth_surroundings(work.scene).placed_at);
        }
    }
};

struct ClothReport {
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.time, {.name = "time",
                          .help = "A moment of the bake; the cloth as it starts if left out",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }

    void run(Work& work) const {
        const BakeStatus status = bake_status(work.scene);
        Value& data = work.report.data = measure_cloth(work.scene, time);
        data["frames"] = status.frames;
        data["stale"] = status.stale;
    }
};

}  // namespace

std::vector<Operation> bake_operations() {
    return {define<BakeCloth>(
                {.name = "bake_cloth",
                 .title = "Bake cloth",
                 .help = "Simulates all cloth and garments together, and keeps the frames. Reports what `cloth_report` "
                         "does of the last frame, and `duration`, `steps`, `retries` and "
                         "`seconds_per_frame`, for 1/24 s. Where a step fails it keeps the frames before "
                         "it, warns, and reports `failure: {frame, place, message}`.",
                 .slow = true}),
            define<ClearBake>(
                {.name = "clear_bake", .title = "Clear bake", .help = "Drops the frames of every cloth and garment."}),
            define<ShapeCloth>({.name = "shape_cloth",
                                .title = "Drape cloth",
                                .help = "Gives cloths the shapes that they start from, and drops their frames. What "
                                        "they were cut to stays."}),
            define<ResetCloth>({.name = "reset_cloth",
                                .title = "Reset cloth",
                                .help = "Puts cloth back as it was cut, and drops its frames."}),
            define<ClothReport>({.name = "cloth_report",
                                 .title = "Check cloth",
                                 .help = "Reports `vertices`, `max_strain` along warp or weft, the pairs of triangles "
                                         "that cross as `self_crossings` and `collider_crossings`, the widest "
                                         "`seam_gap`, and the bake's `frames` and whether it is `stale`.",
                                 .edits = false,
                                 .slow = true})};
}

}  // namespace toile
