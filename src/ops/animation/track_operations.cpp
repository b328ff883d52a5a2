#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/strips.h"
#include "lookup.h"
#include "toile/core/text.h"
#include "toile/motion/time_warp.h"
#include "toile/scene/action_part.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

struct ChosenTrack {
    Value object;
    int track = 1;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.track, {.name = "track", .help = "Its number, from 1", .minimum = 1, .required = true});
    }

    void edit(Scene& scene, const std::function<void(TracksPart&)>& change) const {
        const Object& tracks = tracks_for(scene, object);
        if (const auto count = std::ssize(tracks.as<TracksPart>()->tracks); track > count) {
            throw Error(fmt::format("there is no track {}; the last is {}", track, count));
        }
        edit_tracks(scene, tracks.id, change);
    }
};

struct AddTrack {
    Value object;

    static void fields(auto& self, auto&& field) { field(self.object, object_parameter); }

    void run(Work& work) const {
        const ObjectId moved = owner_of(object_for(work.scene, object));
        if (tracks_of(work.scene, moved) == nullptr) {
            if (const Object* playing = playing_motion(work.scene, moved)) {
                put_on_tracks(work.scene, playing->id, 0);
            } else {
                const auto part = std::make_shared<TracksPart>();
                part->object = moved;
                work.scene.add({.name = work.scene.at(moved).name + " tracks", .part = part});
            }
        }
        edit_tracks(work.scene, tracks_of(work.scene, moved)->id, [&](TracksPart& part) {
            part.reach_track(static_cast<int>(part.tracks.size()) + 1);
            work.report.data["track"] = part.tracks.size();
        });
    }
};

struct SetTrack : ChosenTrack {
    std::optional<std::string> name;
    std::optional<bool> mute;

    static void fields(auto& self, auto&& field) {
        ChosenTrack::fields(self, field);
        field(self.name, {.name = "name", .help = "What it is called"});
        field(self.mute, {.name = "mute", .help = "Whether its strips are left out"});
    }

    void run(Work& work) const {
        edit(work.scene, [&](TracksPart& part) {
            StripTrack& own = part.tracks[track - 1];
            own = {std::string(trimmed(name.value_or(own.name))), mute.value_or(own.mute)};
        });
    }
};

struct DeleteTrack : ChosenTrack {
    void run(Work& work) const {
        edit(work.scene, [&](TracksPart& part) {
            part.tracks.erase(part.tracks.begin() + track - 1);
            std::erase_if(part.strips, [&](const ClipStrip& strip) { return strip.track == track; });
            for (ClipStrip& strip : part.strips) {
                strip.track -= strip.track > track ? 1 : 0;
            }
        });
        if (const Object& tracks = tracks_for(work.scene, object); tracks.as<TracksPart>()->tracks.empty()) {
            work.scene.remove(tracks.id);
        }
    }
};

Keys with_channels(Keys keys, const std::function<void(Channel&)>& change) {
    for (auto& entry : keys) {
        PropertyKeys changed = *entry.second;
        std::ranges::for_each(changed.channels, change);
        changed.validate();
        entry.second = std::make_shared<const PropertyKeys>(std::move(changed));
    }
    return keys;
}

void rescale(Channel& channel, double factor, double shift) {
    for (Key& key : channel.keys) {
        key.time = key.time * factor + shift;
        key.slope_in /= factor;
        key.slope_out /= factor;
    }
}

struct KeysToClip {
    Value object;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.name, {.name = "name", .help = "The clip's name"});
    }

    void run(Work& work) const {
        const Object keyed = object_for(work.scene, object);
        Animation own = animation_of(keyed);
        const auto range = key_range(own.keys);
        if (!range) {
            throw Error(fmt::format("'{}' has no keys to make a clip of", keyed.name));
        }
        bool goes_on = false;
        for (const auto& entry : own.keys) {
            goes_on = goes_on || std::ranges::any_of(entry.second->channels, [](const Channel& channel) {
                          return channel.before != Beyond::hold || channel.after != Beyond::hold;
                      });
        }
        const double start = goes_on ? 0 : std::max(range->first, 0.0);
        const auto action = std::make_shared<ActionPart>();
        action->object = keyed.id;
        action->keys =
            with_channels(std::exchange(own.keys, {}), [&](Channel& channel) { rescale(channel, 1, -start); });
        Animation clips_own;
        std::erase_if(own.events, [&](const Marker& event) {
            const bool within = event.time >= start && event.time <= range->second;
            clips_own.events.insert(clips_own.events.end(), within ? 1 : 0, {event.name, event.time - start});
            return within;
        });
        const double end = duration(work.scene);
        const ObjectId id = work.scene.add(
            {.name = name.empty() ? keyed.name + " action" : std::string(trimmed(name)), .part = action});
        set_animation(work.scene, id, std::move(clips_own));
        set_animation(work.scene, keyed.id, std::move(own));
        const ChosenStrip added{put_on_tracks(work.scene, id, start), keyed.id};
        if (goes_on) {
            added.edit(work.scene, [&](ClipStrip& strip) { strip.to = end; });
        }
        work.report.data["object"] = id;
        work.report.data["strip"] = added.strip;
    }
};

struct ClipToKeys : ChosenStrip {
    /// As the strip trims, speeds, warps and places it.
    static void put_in_scene(const TimedStrip& timed, Channel& channel) {
        for (const double cut : {timed.from, timed.to}) {
            if (!channel.keys.empty() &&
                (cut == timed.from ? channel.keys.front().time < cut : channel.keys.back().time > cut)) {
                channel.split(cut);
            }
        }
        if (channel.keys.size() > 1 && channel.keys.front().time < timed.to && channel.keys.back().time > timed.from) {
            std::erase_if(channel.keys, [&](const Key& key) {
                return key.time < timed.from - same_moment || key.time > timed.to + same_moment;
            });
        } else if (!channel.keys.empty()) {
            channel.keys = {{.time = timed.from, .value = channel.at(timed.from)}};
        }
        rescale(channel, 1 / timed.strip.speed, -timed.from / timed.strip.speed);
        channel = retimed(std::move(channel), timed.strip.warp);
        rescale(channel, 1, timed.strip.start);
    }

    /// Whether the object is where it was, and stands as it did, throughout the strip.
    static bool looks_the_same(const Scene& before, const Scene& after, ObjectId id, const TimedStrip& timed) {
        for (int step = 0; step <= 8; ++step) {
            const double time = std::lerp(timed.strip.start, timed.end, step / 8.0);
            const auto is_same = [](const Keyable& a, const Keyable& b) {
                return a.numeric == Numeric::rotation
                           ? rotation_from(a.numbers).angularDistance(rotation_from(b.numbers)) < 0.02F
                           : std::ranges::equal(
                                 a.numbers, b.numbers, [](double x, double y) { return std::abs(x - y) < 0.01; });
            };
            if (!std::ranges::equal(keyables(before, id, time), keyables(after, id, time), is_same)) {
                return false;
            }
        }
        return true;
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        const TimedStrip played = timed(before);
        const Object& clip = before.at(played.strip.clip);
        if (!clip.as<ActionPart>()) {
            throw Error(fmt::format("'{}' is a motion, not a clip of keys; fit keys to it instead", clip.name));
        }
        const ObjectId holder = tracks(before).id;
        const ObjectId moved = owner_of(before.at(holder));
        const Keys keys =
            with_channels(clip.as<ActionPart>()->keys, [&](Channel& channel) { put_in_scene(played, channel); });
        edit_animation(work.scene, moved, [&](Animation& animation) {
            for (const auto& [path, fresh] : keys) {
                if (!animation.keys.try_emplace(path, fresh).second) {
                    splice_keys(animation.keys, path, *fresh, played.strip.start, played.end);
                }
            }
            for (const Marker& event : animation_of(clip).events) {
                if (event.time >= played.from && event.time <= played.to &&
                    std::ranges::count(animation.events, event.name, &Marker::name) == 0) {
                    animation.events.push_back({event.name, played.time_of(event.time - played.from)});
                }
            }
        });
        edit_tracks(work.scene, holder, [&](TracksPart& part) {
            std::erase_if(part.strips, [&](const ClipStrip& own) { return own.name == strip; });
        });
        if (work.scene.at(holder).as<TracksPart>()->strips.empty()) {
            work.scene.remove(holder);
        }
        const auto uses_clip = [&](const auto& other) {
            return std::ranges::count(other->part->watches(), clip.id) > 0;
        };
        if (std::ranges::none_of(work.scene.objects(), uses_clip)) {
            work.scene.remove(clip.id);
        }
        if (!looks_the_same(before, work.scene, moved, played)) {
            work.report.warnings.push_back(
                fmt::format("the keys of '{}' play once, as they were made: its strip's loop, fades, mixing and "
                            "placing are left out",
                            clip.name));
        }
    }
};

}  // namespace

std::vector<Operation> track_operations() {
    return {
        define<AddTrack>({.name = "add_track",
                          .title = "Add track",
                          .help = "Adds an empty track over an object's others. A figure's first tracks take its "
                                  "playing clip along. Reports `track`."}),
        define<SetTrack>({.name = "set_track", .title = "Change track", .help = "Names or mutes a track."}),
        define<DeleteTrack>(
            {.name = "delete_track",
             .title = "Delete track",
             .help = "Removes a track with its strips. Without any tracks, a figure's own clip plays again."}),
        define<KeysToClip>(
            {.name = "keys_to_clip",
             .title = "Make a clip of keys",
             .help = "Moves an object's keys, and the events among them, into an action, which plays in their place "
                     "on a new track. Reports `object` and `strip`."}),
        define<ClipToKeys>(
            {.name = "clip_to_keys",
             .title = "Turn strip into keys",
             .help = "Gives an object the keys of an action, timed as that strip plays them. They take the place of "
                     "the strip, and of the object's own keys on those properties during it."})};
}

}  // namespace toile
