#include "toile/scene/tracks_part.h"

#include <fmt/format.h>

#include <set>

#include "clips/plan.h"
#include "make_kind.h"
#include "toile/core/text.h"
#include "toile/motion/time_warp.h"
#include "toile/scene/motion_part.h"

namespace toile {

void ClipStrip::validate() const {
    if (trimmed(name).empty()) {
        throw Error("a strip needs a name");
    }
    if ((to && *to < from) || length == 0.0) {
        throw Error(fmt::format("the strip '{}' would end before it starts", name));
    }
    check_warp(warp);
}

TracksPart::TracksPart() : memo(std::make_shared<TracksMemo>()) {}

void TracksPart::validate() const {
    if (tracks.size() > max_tracks || strips.size() > max_strips) {
        throw Error(fmt::format("an object has at most {} tracks and {} strips", max_tracks, max_strips));
    }
    std::set<std::string_view> names;
    for (const ClipStrip& strip : strips) {
        strip.validate();
        if (!names.insert(strip.name).second) {
            throw Error(fmt::format("another strip is already called '{}'", strip.name));
        }
        if (strip.track < 1 || strip.track > std::ssize(tracks)) {
            throw Error(fmt::format("the strip '{}' is on track {}, which is not there", strip.name, strip.track));
        }
    }
}

const ClipStrip* TracksPart::strip_named(std::string_view name) const {
    const auto found = std::ranges::find(strips, name, &ClipStrip::name);
    return found == strips.end() ? nullptr : &*found;
}

void TracksPart::reach_track(int number) {
    while (std::ssize(tracks) < std::min<int>(number, max_tracks + 1)) {
        tracks.push_back({fmt::format("Track {}", tracks.size() + 1)});
    }
}

const Kind& TracksPart::kind() const {
    static const Kind own = make_kind<TracksPart>("tracks");
    return own;
}

void TracksPart::renumber(const std::function<ObjectId(ObjectId)>& new_id) {
    object = new_id(object);
    for (ClipStrip& strip : strips) {
        strip.clip = new_id(strip.clip);
    }
}

void TracksPart::check(const Scene& scene) const {
    const Object& moved = scene.at(object);
    if (owner_of(moved) != object) {
        throw Error(fmt::format("'{}' plays for another object, and cannot have tracks of its own", moved.name));
    }
    if (tracks_of(scene, object)->part.get() != this) {
        throw Error(fmt::format("'{}' has tracks already", moved.name));
    }
    for (const ClipStrip& strip : strips) {
        const Object* clip = scene.find(strip.clip);
        const auto* motion = clip == nullptr ? nullptr : clip->as<MotionPart>();
        if (clip != nullptr && motion == nullptr && !clip->as<ActionPart>()) {
            throw Error(fmt::format("'{}' is a {}, not a motion or an action", clip->name, clip->kind()));
        }
        if (motion != nullptr && motion->body != object) {
            throw Error(
                fmt::format("the motion '{}' is not for '{}'; add its file to that figure", clip->name, moved.name));
        }
    }
}

double TracksPart::duration(const Scene& scene) const {
    double end = 0;
    if (plays) {
        for (const auto plan = plan_of(scene, *tracks_of(scene, object)); const TimedStrip& strip : plan->timed) {
            end = strip.silent ? end : std::max(end, strip.end);
        }
    }
    return end;
}

std::vector<ObjectId> TracksPart::watches() const {
    std::vector<ObjectId> clips(strips.size());
    std::ranges::transform(strips, clips.begin(), &ClipStrip::clip);
    return clips;
}

const Object* tracks_of(const Scene& scene, ObjectId object) {
    for (const auto& each : scene.objects()) {
        if (const auto* tracks = each->as<TracksPart>(); tracks != nullptr && tracks->object == object) {
            return each.get();
        }
    }
    return nullptr;
}

const Object* playing_tracks(const Scene& scene, ObjectId object) {
    // Every object asks this for each frame, and `moves` costs less than a cast.
    for (const auto& each : scene.objects()) {
        if (each->part->moves() == object && each->as<TracksPart>()) {
            return each.get();
        }
    }
    return nullptr;
}

ObjectId owner_of(const Object& object) {
    if (const auto* motion = object.as<MotionPart>(); motion != nullptr && motion->body != 0) {
        return motion->body;
    }
    if (const auto* action = object.as<ActionPart>()) {
        return action->object;
    }
    return object.as<TracksPart>() ? object.as<TracksPart>()->object : object.id;
}

std::vector<const Object*> clips_for(const Scene& scene, ObjectId object) {
    std::vector<const Object*> clips;
    for (const auto& each : scene.objects()) {
        if (each->part->is_clip() && each->id != object && owner_of(*each) == object) {
            clips.push_back(each.get());
        }
    }
    return clips;
}

std::vector<TimedStrip> timed_strips(const Scene& scene, const Object& tracks) {
    return plan_of(scene, tracks)->timed;
}

}  // namespace toile
