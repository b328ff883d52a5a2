#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <map>
#include <utility>

#include "cloth/playback.h"
#include "cloth/simulated.h"
#include "cloth/stamp.h"
#include "garment/wearing.h"
#include "toile/garment/live.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/live_garments.h"

namespace toile {
namespace {

constexpr double longest_step = 1.0 / 20;
/// A clip that has moved on, or back, by more than these has jumped.
constexpr double longest_gap = 3;
constexpr double longest_gap_back = 0.1;

/// All that one body wears, in motion.
class Outfit {
public:
    /// Leads the body from its bind pose to where it is at `time`.
    Outfit(const Scene& scene, ObjectId body, double time, const Progress& progress) : body_(body), time_(time) {
        std::vector<Drape> drapes;
        for (const Object* garment : garments_on(scene, body)) {
            if (auto drape = drape_of(scene, *garment); drape && garment->solution<GarmentPart>()->failure.empty()) {
                drapes.push_back(std::move(*drape));
                garments_.push_back(garment->id);
            }
        }
        const double lead_in = cloth_surroundings(scene).lead_in;
        const Playback playback(scene, {.first = time}, lead_in, true);
        const Affine placed = world_from_object(scene, body, time);
        run_.emplace(drapes, figure_of(scene.at(body)), placed);
        run_->advance(0, playback.leading_pose(body, -lead_in), placed);
        const auto steps = static_cast<int>(std::ceil(lead_in / longest_step));
        for (int step = 1; step <= steps; ++step) {
            progress.check();
            run_->advance(lead_in / steps, playback.leading_pose(body, lead_in * (step - steps) / steps), placed);
        }
    }

    [[nodiscard]] bool reaches(double time) const {
        return time > time_ - longest_gap_back && time < time_ + longest_gap;
    }
    [[nodiscard]] const std::vector<ObjectId>& garments() const { return garments_; }
    [[nodiscard]] const LiveRun& run() const { return *run_; }

    void advance_to(const Scene& scene, double time) {
        const auto steps = static_cast<int>(std::ceil((time - time_) / longest_step - 1e-6));
        for (int step = 1; step <= steps; ++step) {
            const double now = time_ + (time - time_) * step / steps;
            run_->advance((time - time_) / steps, shown_pose(scene, scene.at(body_), now),
                          world_from_object(scene, body_, now));
        }
        time_ = std::max(time_, time);
    }

    void show(const Scene& scene, Frame& frame) const {
        for (std::size_t g = 0; g < garments_.size(); ++g) {
            const Object& garment = scene.at(garments_[g]);
            const auto skinned = std::ranges::find(frame.drawables, garment.id, &Drawable::object);
            if (skinned == frame.drawables.end() || run_->moving(g).empty()) {
                continue;
            }
            std::vector<Vec3> positions = skinned->surface.mesh.positions.to_vector();
            for (std::size_t k = 0; k < run_->moving(g).size(); ++k) {
                positions[run_->moving(g)[k]] += run_->offsets(g)[k];
            }
            Drawable mesh = *skinned;
            mesh.surface.mesh.positions.assign(positions);
            show_garment(garment, std::move(mesh), frame);
        }
    }

private:
    ObjectId body_;
    double time_;
    std::vector<ObjectId> garments_;
    std::optional<LiveRun> run_;
};

std::vector<ObjectId> dressed_bodies(const Scene& scene) {
    std::vector<ObjectId> bodies;
    for (const Object* body : scene.all<BodyPart>()) {
        if (std::ranges::any_of(garments_on(scene, body->id), [](const Object* one) { return is_soft(*one); })) {
            bodies.push_back(body->id);
        }
    }
    return bodies;
}

/// One body's outfit while it is watched.
struct Watched {
    std::vector<std::shared_ptr<const void>> results;  ///< of the body and its garments, which it was made from
    std::optional<Outfit> outfit;
    std::optional<Outfit> first;  ///< as it was led in, for a clip that loops
    std::future<Outfit> coming;
    bool outdated = false;  ///< whether what is coming was made from other results
    Progress progress;

    Watched() = default;
    Watched(const Watched&) = delete;
    Watched& operator=(const Watched&) = delete;
    ~Watched() { progress.cancel(); }

    void follow(const Scene& scene, ObjectId body, double time, bool plays) {
        std::vector<std::shared_ptr<const void>> now{scene.at(body).solved.solution};
        for (const ObjectId id : influences_on(scene, body)) {
            now.insert(now.end(), {scene.at(id).animation, id == body ? nullptr : scene.at(id).part});
        }
        std::ranges::transform(garments_on(scene, body), std::back_inserter(now),
                               [](const Object* garment) { return garment->solved.solution; });
        if (std::exchange(results, now) != now) {
            outfit = first = std::nullopt;
            outdated = true;
        }
        if (coming.valid() && coming.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            Outfit led = coming.get();
            outfit = first = outdated ? std::nullopt : std::optional(std::move(led));
        }
        if (outfit && !outfit->reaches(time)) {
            outfit = first->reaches(time) ? first : std::nullopt;
        }
        if (outfit) {
            outfit->advance_to(scene, time);
        } else if (plays && !coming.valid()) {
            outdated = false;
            coming = std::async(std::launch::async, [=, stop = progress] { return Outfit(scene, body, time, stop); });
        }
    }
};

}  // namespace

Scene baked_live(Scene scene, int last, const Progress& progress) {
    const std::vector<ObjectId> bodies = dressed_bodies(scene);
    if (bodies.empty()) {
        throw Error("live quality moves garments alone, and the scene has none that is sewn");
    }
    check_bake_size(scene, last);
    const Scene given = scene;
    const ClothBake empty{.frame_rate = given.settings.frame_rate, .stamp = bake_stamp(given) + live_mark};
    Progress whole = progress;
    for (const ObjectId body : bodies) {
        const Progress share = whole.part(1.0 / static_cast<double>(bodies.size()));
        Outfit outfit(given, body, 0, share);
        std::vector<ClothBake> bakes(outfit.garments().size(), empty);
        for (int frame = 0; frame <= last; ++frame) {
            outfit.advance_to(given, frame / empty.frame_rate);
            for (std::size_t g = 0; g < bakes.size(); ++g) {
                bakes[g].frames.emplace_back(outfit.run().positions(g));
            }
            share.report((frame + 1.0) / (last + 1));
        }
        for (std::size_t g = 0; g < bakes.size(); ++g) {
            bakes[g].velocities.assign(bakes[g].frames.front().size(), Vec3::Zero());
            if (is_soft(given.at(outfit.garments()[g]))) {
                set_bake(scene, outfit.garments()[g], std::move(bakes[g]));
            }
        }
    }
    return scene;
}

struct LiveGarments::State {
    std::map<ObjectId, Watched> watched;
};

LiveGarments::LiveGarments() : state_(std::make_unique<State>()) {}
LiveGarments::~LiveGarments() = default;

void LiveGarments::show(const Scene& scene, Frame& frame, bool plays) {
    std::erase_if(state_->watched, [&](const auto& entry) { return scene.find(entry.first) == nullptr; });
    for (const ObjectId body : dressed_bodies(scene)) {
        const auto is_left = [&](const Object* one) {
            return has_fresh_bake(scene, *one) || !lies_on_body(scene, *one);
        };
        if (!is_animated(scene, body) || std::ranges::any_of(garments_on(scene, body), is_left)) {
            continue;
        }
        Watched& watched = state_->watched[body];
        watched.follow(scene, body, frame.time, plays);
        if (watched.outfit) {
            watched.outfit->show(scene, frame);
        }
    }
    follow_hosts(scene, frame);
}

}  // namespace toile
