#include "animation/strips.h"

#include <fmt/format.h>

#include "lookup.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/scene/animation.h"

namespace toile {

const Object& tracks_for(const Scene& scene, const Value& name_or_id) {
    const ObjectId owner = owner_of(object_for(scene, name_or_id));
    if (const Object* tracks = tracks_of(scene, owner)) {
        return *tracks;
    }
    throw Error(fmt::format("'{}' has no tracks; add a strip of one of its clips", scene.at(owner).name));
}

const Object& ChosenStrip::tracks(const Scene& scene) const {
    std::vector<const Object*> found;
    std::vector<std::string> names;
    for (const Object* each : object.is_null() ? scene.all<TracksPart>() : std::vector{&tracks_for(scene, object)}) {
        for (const ClipStrip& own : each->as<TracksPart>()->strips) {
            if (scene.find(own.clip) != nullptr) {
                names.push_back(own.name);
                found.insert(found.end(), own.name == strip ? 1 : 0, each);
            }
        }
    }
    if (found.empty()) {
        throw_unknown_name("strip", strip, names);
    }
    if (found.size() > 1) {
        throw Error(fmt::format("several objects have a strip '{}'; say which object", strip));
    }
    return *found.front();
}

TimedStrip ChosenStrip::timed(const Scene& scene) const {
    for (TimedStrip& each : timed_strips(scene, tracks(scene))) {
        if (each.strip.name == strip) {
            return std::move(each);
        }
    }
    throw Error(fmt::format("the strip '{}' cannot play: its figure has no joints", strip));
}

void ChosenStrip::edit(Scene& scene, const std::function<void(ClipStrip&)>& change) const {
    const Object holder = tracks(scene);
    const ClipStrip& before = *holder.as<TracksPart>()->strip_named(strip);
    ClipStrip after = before;
    change(after);
    edit_tracks(scene, holder.id, [&](TracksPart& part) {
        part.plays = true;
        part.reach_track(after.track);
        *std::ranges::find(part.strips, strip, &ClipStrip::name) = after;
    });
    if (const Keys& keys = animation_of(holder).keys; after.name != strip && keys.contains(before.weight_path())) {
        edit_animation(scene, holder.id, [&](Animation& animation) {
            animation.keys[after.weight_path()] = keys.at(before.weight_path());
        });
    }
}

}  // namespace toile
