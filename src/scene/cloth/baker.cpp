#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cloth/holds.h"
#include "cloth/simulated.h"
#include "cloth/stamp.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

/// Seams get two seconds to shut.
constexpr double sewing_round = 1.0 / 24;
constexpr int sewing_rounds = 48;

void check_baked(const Scene& scene, int frame) {
    for (const Object* cloth : simulated_objects(scene)) {
        const ClothBake* bake = bake_of(*cloth);
        if (!bake || frame >= std::ssize(bake->frames)) {
            throw Error(fmt::format("cannot go on from frame {}: '{}' is {}", frame, cloth->name,
                                    bake ? fmt::format("baked up to frame {}", bake->frames.size() - 1) : "not baked"));
        }
        if (bake->frame_rate != scene.settings.frame_rate) {
            throw Error(fmt::format("cannot go on from frame {}: '{}' was baked at {} frames a second", frame,
                                    cloth->name, bake->frame_rate));
        }
    }
}

/// Only the last frame's are stored; another's follow from the frames on either side of it.
std::vector<Vec3> velocities_at(const Scene& scene, const Object& cloth, int frame) {
    const ClothBake& bake = *bake_of(cloth);
    if (frame + 1 == std::ssize(bake.frames)) {
        return bake.velocities;
    }
    const double before = std::max(frame - 1, 0) / bake.frame_rate;
    const double after = (frame + 1) / bake.frame_rate;
    const std::vector<Vec3> from = cloth_positions(scene, cloth, before);
    std::vector<Vec3> velocities = cloth_positions(scene, cloth, after);
    for (std::size_t v = 0; v < velocities.size(); ++v) {
        velocities[v] = (velocities[v] - from[v]) / static_cast<float>(after - before);
    }
    return velocities;
}

SceneCloth starting_at(const Scene& scene, std::optional<int> from, int last) {
    check_bake_size(scene, last);
    if (!from) {
        return cloth_in_playing_scene(scene);
    }
    check_baked(scene, *from);
    const double time = *from / scene.settings.frame_rate;
    SceneCloth setup = cloth_in_scene(scene, {.shape = time, .placed = time, .first = time, .plays = true});
    for (const ClothSpan& span : setup.spans) {
        std::ranges::copy(velocities_at(scene, scene.at(span.object), *from),
                          std::back_inserter(setup.state.velocities));
    }
    return setup;
}

}  // namespace

float seam_gap(const Cloth& cloth, std::span<const Vec3> positions) {
    float gap = 0;
    for (const auto& [from, to] : cloth.stitches) {
        gap = std::max(gap, (positions[from] - positions[to]).norm());
    }
    return gap;
}

BakeStatus bake_status(const Scene& scene) {
    BakeStatus status{.frames = ClothBake::max_frames};
    std::string stamp;
    for (const Object* cloth : simulated_objects(scene)) {
        const ClothBake* bake = bake_of(*cloth);
        status.frames = std::min(status.frames, bake ? static_cast<int>(bake->frames.size()) : 0);
        if (bake) {
            stamp = stamp.empty() ? bake_stamp(scene) : stamp;
            status.stale = status.stale || !bake->stamp.starts_with(stamp);
            status.live = status.live || bake->stamp.ends_with(live_mark);
            status.bytes += bake->frames.size() * bake->velocities.size() * sizeof(Vec3);
            status.failure = bake->failure;
        }
    }
    return stamp.empty() ? BakeStatus() : status;
}

ClothBaker::ClothBaker(Scene scene, std::optional<int> from, int last)
    : scene_(std::move(scene)),
      last_(last),
      setup_(starting_at(scene_, from, last)),
      bakes_(setup_.spans.size(), {.frame_rate = scene_.settings.frame_rate, .stamp = bake_stamp(scene_)}) {
    for (std::size_t c = 0; c < bakes_.size() && from; ++c) {
        const ClothSpan& span = setup_.spans[c];
        const auto& frames = bake_of(scene_.at(span.object))->frames;
        bakes_[c].frames.assign(frames.begin(), frames.begin() + *from + 1);
        std::ranges::copy(span.of(setup_.state.velocities), std::back_inserter(bakes_[c].velocities));
    }
}

void ClothBaker::run(const Progress& progress, const std::function<void()>& on_frame) {
    Progress whole = progress;
    if (frame_count() == 0 && cloth_surroundings(scene_).sew_first &&
        seam_gap(setup_.cloth, setup_.state.positions) > shut_seam_gap) {
        const double share = 1 / (1 + last_ / scene_.settings.frame_rate);
        sew(whole.part(share), on_frame);
        play(whole.part(1 - share), on_frame);
    } else {
        play(whole, on_frame);
    }
}

/// Pieces that had their weight would fall past the hips or shoulders that are to hold them.
void ClothBaker::sew(const Progress& progress, const std::function<void()>& on_frame) {
    ClothWorld still = setup_.world;
    still.weather.gravity = still.weather.wind = Vec3::Zero();
    for (Collider& collider : still.colliders) {
        collider.motion = nullptr;
    }
    for (Pins& pins : still.pins) {
        pins.motion = nullptr;
    }
    solver_.emplace(setup_.cloth, std::move(still), setup_.state);
    Progress whole = progress;
    for (int round = 0; round < sewing_rounds && seam_gap(setup_.cloth, state().positions) > shut_seam_gap; ++round) {
        try {
            solver_->advance(sewing_round, whole.part(1.0 / sewing_rounds));
        } catch (const ClothFailure& failure) {
            throw Error(message_of(failure, "while sewing"));
        }
        sewing_seconds_ += sewing_round;
        if (on_frame) {
            on_frame();
        }
    }
    sewing_ = solver_->tally();
    setup_.state.positions = state().positions;
    solver_.reset();
}

void ClothBaker::play(const Progress& progress, const std::function<void()>& on_frame) {
    const double rate = scene_.settings.frame_rate;
    const double now = state().time;
    const int first = now < 0 ? static_cast<int>(std::floor(now * rate)) + 1 : frame_count();
    if (!solver_ && first <= last_) {
        solver_.emplace(setup_.cloth, setup_.world, setup_.state);
    }
    Progress whole = progress;
    for (int frame = first; frame <= last_; ++frame) {
        const Progress share = whole.part(1.0 / (last_ - first + 1));
        try {
            if (const double seconds = frame / rate - state().time; seconds > 1e-9) {
                solver_->advance(seconds, share);
            }
        } catch (const ClothFailure& failure) {
            const std::string message =
                message_of(failure, frame > 0 ? fmt::format("in frame {}", frame) : "in the lead-in");
            if (frame_count() == 0) {
                throw Error(message);
            }
            for (ClothBake& bake : bakes_) {
                bake.failure = {frame, failure.place, message};
            }
            return;
        }
        if (frame >= 0) {
            keep_frame();
        }
        if (on_frame) {
            on_frame();
        }
        share.report(1);
    }
}

void ClothBaker::keep_frame() {
    const ClothState& state = solver_->state();
    const double time = frame_count() / scene_.settings.frame_rate;
    for (std::size_t c = 0; c < bakes_.size(); ++c) {
        const ClothSpan& span = setup_.spans[c];
        const Affine object_from_world =
            world_from_object(scene_, frame_holder(scene_.at(span.object)), time).inverse();
        std::vector<Vec3> positions(span.count);
        bakes_[c].velocities.assign(span.count, Vec3::Zero());
        for (Index v = 0; v < span.count; ++v) {
            positions[v] = object_from_world * state.positions[span.first + v];
            if (!positions[v].allFinite()) {
                throw Error(fmt::format("'{}' has no place in frame {}: what it moves with is scaled to nothing",
                                        scene_.at(span.object).name, bakes_[c].frames.size()));
            }
        }
        if (!state.velocities.empty()) {
            std::ranges::copy(span.of(state.velocities), bakes_[c].velocities.begin());
        }
        bakes_[c].frames.emplace_back(positions);
    }
}

std::string ClothBaker::message_of(const ClothFailure& failure, const std::string& when) const {
    const ClothSpan& span = setup_.span_of(failure.vertex);
    return fmt::format("{}, at vertex {} of '{}' ({:.3f}): {}", when, failure.vertex - span.first,
                       scene_.at(span.object).name, fmt::join(failure.place, ", "), failure.cause());
}

ClothTally ClothBaker::tally() const {
    ClothTally all = solver_ ? solver_->tally() : ClothTally();
    all.steps += sewing_.steps;
    all.retries += sewing_.retries;
    all.newton_iterations += sewing_.newton_iterations;
    all.linear_iterations += sewing_.linear_iterations;
    return all;
}

double ClothBaker::seconds() const {
    return sewing_seconds_ + state().time - setup_.state.time;
}

int ClothBaker::frame_count() const {
    return static_cast<int>(bakes_.front().frames.size());
}

Scene ClothBaker::baked() const {
    TOILE_ASSERT(frame_count() > 0);
    Scene scene = scene_;
    for (std::size_t c = 0; c < bakes_.size(); ++c) {
        set_bake(scene, setup_.spans[c].object, bakes_[c]);
    }
    return scene;
}

}  // namespace toile
