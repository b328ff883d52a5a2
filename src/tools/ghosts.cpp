#include "toile/tools/ghosts.h"

#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

constexpr ObjectId first_ghost = 0xF0000000;

std::vector<double> times_of_keys(const Scene& scene, ObjectId object) {
    std::vector<double> times;
    for (const ObjectId id : influences_on(scene, object)) {
        const Animation& animation = animation_of(scene.at(id));
        std::ranges::copy(key_times(animation.keys), std::back_inserter(times));
        std::ranges::transform(animation.parents, std::back_inserter(times), &ParentKey::time);
    }
    std::ranges::sort(times);
    return times;
}

/// Each once.
std::vector<int> frames_of_keys(const Scene& scene, ObjectId object) {
    std::vector<int> frames;
    for (const double time : times_of_keys(scene, object)) {
        if (const auto frame = static_cast<int>(std::lround(time * scene.settings.frame_rate));
            frames.empty() || frames.back() != frame) {
            frames.push_back(frame);
        }
    }
    return frames;
}

bool belongs_to(const Scene& scene, ObjectId id, ObjectId whole) {
    const Object* object = scene.find(id);
    const Object* parent = object == nullptr ? nullptr : scene.find(object->parent.object);
    return id == whole || (parent != nullptr && parent->as<GroupPart>() && belongs_to(scene, parent->id, whole));
}

void add_skin(const Scene& scene, const Frame& then, ObjectId object, const Vec3& tint, float opacity, Frame& skins) {
    const auto next_id = [&] {
        return first_ghost + static_cast<ObjectId>(skins.drawables.size() + skins.canvases.size());
    };
    ObjectId last = 0;
    for (Drawable drawable : then.drawables) {
        // Of a body, the skin is enough.
        const bool again = std::exchange(last, drawable.object) == drawable.object;
        if (belongs_to(scene, drawable.object, object) && !(again && scene.at(last).as<BodyPart>())) {
            drawable.object = next_id();
            drawable.surface.material = {.colour = tint.cwiseAbs2(), .opacity = opacity, .roughness = 1};
            drawable.surface.colours = {};
            drawable.surface.smooth = false;
            skins.drawables.push_back(std::move(drawable));
        }
    }
    for (const PlacedCanvas& canvas : then.canvases) {
        if (belongs_to(scene, canvas.object, object)) {
            auto shown = std::make_shared<sketch::Shown>(*canvas.shown);
            shown->look.opacity *= opacity;
            shown->look.paper.w() = 0;
            for (sketch::ShownLayer& layer : shown->layers) {
                layer.tint = tint;
            }
            skins.canvases.push_back({next_id(), std::move(shown), canvas.world_from_canvas});
        }
    }
}

}  // namespace

std::vector<double> ghost_times(const Scene& scene, ObjectId object, double now, int count, int step) {
    const double rate = scene.settings.frame_rate;
    const auto here = static_cast<int>(std::lround(now * rate));
    std::vector<int> frames;
    if (step > 0) {
        for (int n = -count; n <= count; ++n) {
            frames.push_back(here + n * step);
        }
        std::erase_if(frames, [last = last_frame(scene)](int frame) { return frame < 0 || frame > last; });
    } else {
        frames = frames_of_keys(scene, object);
    }
    std::erase(frames, here);
    const auto later = std::ranges::upper_bound(frames, here) - frames.begin();
    std::vector<double> times;
    for (auto f = std::max<std::ptrdiff_t>(later - count, 0); f < std::min(later + count, std::ssize(frames)); ++f) {
        times.push_back(frames[f] / rate);
    }
    return times;
}

Frame onion_skins(const Scene& scene, ObjectId object, double now, std::span<const double> times) {
    const auto later = std::ranges::upper_bound(times, now) - times.begin();
    Frame skins;
    for (std::ptrdiff_t t = 0; t < std::ssize(times); ++t) {
        const auto steps = static_cast<float>(t < later ? later - 1 - t : t - later);
        add_skin(scene, evaluate(scene, times[t]), object,
                 t < later ? Vec3(0.93F, 0.36F, 0.3F) : Vec3(0.25F, 0.75F, 0.45F), 0.36F * std::pow(0.62F, steps),
                 skins);
    }
    return skins;
}

MotionTrail::MotionTrail(Scene scene, Parent place)
    : scene_(std::move(scene)), place_(std::move(place)), keyed_(frames_of_keys(scene_, place_.object)) {}

const Vec3& MotionTrail::at(int frame) {
    if (!points_.contains(frame)) {
        points_[frame] = Moment{scene_, frame / scene_.settings.frame_rate}.world_from_parent(place_).translation();
    }
    return points_.at(frame);
}

bool MotionTrail::has_key(int frame) const {
    return std::ranges::binary_search(keyed_, frame);
}

}  // namespace toile
