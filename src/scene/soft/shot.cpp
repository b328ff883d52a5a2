#include "soft/shot.h"

#include <cmath>

#include "toile/scene/animation.h"

namespace toile {
namespace {

/// The most by which settling lengthens a scene, in seconds.
constexpr double longest_tail = 2;

double end_of(const Scene& scene, const Object& object) {
    // What is simulated here has a length only once it is solved.
    const bool is_simulated = object.part->stage() >= Stage::followed;
    return std::max(is_simulated ? 0 : object.part->duration(scene), animation_of(object).end());
}

bool is_endless(const Scene& scene, const std::set<ObjectId>& influences) {
    const auto runs_on = [](const Channel& channel) { return channel.after != Beyond::hold; };
    return std::ranges::any_of(influences, [&](ObjectId id) {
        return std::ranges::any_of(animation_of(scene.at(id)).keys, [&](const auto& property) {
            return std::ranges::any_of(property.second->channels, runs_on);
        });
    });
}

double scene_end(const Scene& scene) {
    double end = scene.settings.length;
    for (const auto& object : scene.objects()) {
        end = std::max(end, end_of(scene, *object));
    }
    return end;
}

}  // namespace

double SimulatedShot::worth_seeing(std::size_t last_stir) const {
    return endless ? 0 : std::min(time_of(last_stir), motion_ends + longest_tail);
}

SimulatedShot shot_of(const Scene& scene, const std::set<ObjectId>& influences, double omega, double damping,
                      std::size_t most) {
    // With four samples or more to a frame, keys that step at each frame are still told from motion.
    const double frame_rate = scene.settings.frame_rate;
    SimulatedShot shot{.rate = frame_rate * std::ceil(std::clamp(4 * frame_rate, 120.0, 480.0) / frame_rate),
                       .endless = is_endless(scene, influences)};
    for (const ObjectId id : influences) {
        shot.motion_ends = std::max(shot.motion_ends, end_of(scene, scene.at(id)));
    }
    shot.motion_ends = shot.endless ? scene_end(scene) + longest_tail : shot.motion_ends;
    const double decay = omega * std::min(damping, 0.5 / damping);
    const double wanted = std::ceil((shot.motion_ends + 0.5 + 9 / decay) * shot.rate);
    shot.cut_short = wanted > static_cast<double>(most);
    shot.count = shot.cut_short ? most : static_cast<std::size_t>(wanted);
    return shot;
}

Value shot_inputs(const Scene& scene, const std::set<ObjectId>& influences) {
    return Value::List{scene.settings.frame_rate, is_endless(scene, influences) ? scene_end(scene) : 0};
}

SamplesAround samples_around(double time, double rate, std::size_t count) {
    const double place = std::clamp(time * rate, 0.0, static_cast<double>(count - 1));
    const auto before = static_cast<std::size_t>(place);
    return {before, std::min(before + 1, count - 1), static_cast<float>(place - std::floor(place))};
}

const Object* holder_of(const Scene& scene, const Part& part) {
    const auto found =
        std::ranges::find_if(scene.objects(), [&](const auto& object) { return object->part.get() == &part; });
    return found == scene.objects().end() ? nullptr : found->get();
}

}  // namespace toile
