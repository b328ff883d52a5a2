#include "toile/scene/events.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/motion/time_warp.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"

namespace toile {
namespace {

/// Times that are nearer than this are one to the eye.
constexpr double instant = 1e-3;
constexpr long most_passes = 1000;

void add_events(const Scene& scene, const TimedStrip& timed, std::vector<TimedEvent>& events) {
    for (const Marker& event : animation_of(scene.at(timed.strip.clip)).events) {
        if (event.time < timed.from - instant || event.time > timed.to + instant) {
            continue;
        }
        for (long pass = 0; pass <= std::min(timed.in_clip(timed.last).first, most_passes); ++pass) {
            const double played = event.time - timed.from + static_cast<double>(pass) * (timed.to - timed.from);
            if (played > timed.first - instant && played < timed.last + instant) {
                events.push_back({event.name, timed.time_of(played), timed.strip.clip, timed.strip.name});
            }
        }
    }
}

/// The object and those that move it, but for clips, which have a time of their own.
std::vector<ObjectId> keyed_with(const Scene& scene, ObjectId object) {
    std::vector<ObjectId> ids{object};
    for (const auto& other : scene.objects()) {
        if (other->part->moves() == object && !other->part->is_clip()) {
            ids.push_back(other->id);
        }
    }
    return ids;
}

/// From the first thing that it does to the last.
std::pair<double, double> extent_of(const Scene& scene, ObjectId object, double including) {
    std::pair extent(including, including);
    const auto include = [&](double from, double to) {
        extent = {std::min(extent.first, from), std::max(extent.second, to)};
    };
    for (const ObjectId id : keyed_with(scene, object)) {
        const Animation& animation = animation_of(scene.at(id));
        std::apply(include, key_range(animation.keys).value_or(extent));
        for (const ParentKey& key : animation.parents) {
            include(key.time, key.time);
        }
    }
    if (const Object* tracks = playing_tracks(scene, object)) {
        for (const TimedStrip& timed : timed_strips(scene, *tracks)) {
            include(timed.strip.start, timed.end);
        }
    } else if (const Object* motion = playing_motion(scene, object)) {
        include(0, motion->part->duration(scene));
    }
    return extent;
}

/// The strip's warp after the scene's, exact at the keys of both and at the strip's ends.
void warp_strip(const TimedStrip& timed, const Channel& warp, ClipStrip& strip) {
    const ClipStrip& old = timed.strip;
    strip.start = std::max(unwarped(warp, old.start), 0.0);
    const double end = unwarped(warp, timed.end);
    strip.fade_in = std::max(unwarped(warp, old.start + old.fade_in) - strip.start, 0.0) * (old.fade_in > 0 ? 1 : 0);
    strip.fade_out = old.fade_out > 0 ? end - unwarped(warp, timed.end - old.fade_out) : 0;
    std::vector<double> times{strip.start, end};
    std::ranges::transform(warp.keys, std::back_inserter(times), &Key::time);
    for (const Key& key : old.warp.keys) {
        times.push_back(unwarped(warp, old.start + key.time));
    }
    strip.warp.keys.clear();
    for (const double time : times) {
        const double seen = time - strip.start;
        const auto is_near = [&](const Key& key) { return std::abs(key.time - seen) < instant; };
        if (seen >= 0 && time <= end && std::ranges::none_of(strip.warp.keys, is_near)) {
            const double before = warped(warp, time) - old.start;
            const double pace = pace_of(old.warp, before) * pace_of(warp, time);
            strip.warp.set(
                {seen, seen > 0 ? warped(old.warp, before) : 0, pace, pace, Interpolation::cubic, Tangents::aligned});
        }
    }
    keep_rising(strip.warp);
    const auto is_plain = [](const Key& key) {
        return std::abs(key.value - key.time) + std::abs(key.slope_out - 1) < 1e-6;
    };
    if (std::ranges::all_of(strip.warp.keys, is_plain)) {
        strip.warp.keys.clear();
    }
}

void warp_animation(Animation& animation, const Channel& warp) {
    for (auto& entry : animation.keys) {
        PropertyKeys keys = *entry.second;
        for (Channel& channel : keys.channels) {
            channel = retimed(std::move(channel), warp);
        }
        keys.validate();
        entry.second = std::make_shared<const PropertyKeys>(std::move(keys));
    }
    for (ParentKey& key : animation.parents) {
        key.time = std::max(unwarped(warp, key.time), 0.0);
    }
    for (Marker& event : animation.events) {
        event.time = unwarped(warp, event.time);
    }
}

}  // namespace

std::vector<TimedEvent> events_of(const Scene& scene, ObjectId object) {
    std::vector<TimedEvent> events;
    for (const Object* holder : {&scene.at(object), playing_motion(scene, object)}) {
        for (std::size_t e = 0; holder != nullptr && e < animation_of(*holder).events.size(); ++e) {
            const Marker& event = animation_of(*holder).events[e];
            events.push_back({event.name, event.time, holder->id});
        }
    }
    if (const Object* tracks = playing_tracks(scene, object)) {
        for (const TimedStrip& timed : timed_strips(scene, *tracks)) {
            if (!timed.silent) {
                add_events(scene, timed, events);
            }
        }
    }
    std::ranges::stable_sort(events, {}, &TimedEvent::time);
    return events;
}

void warp_object(Scene& scene, ObjectId object, const Channel& warp) {
    if (const Object* motion = playing_motion(scene, object)) {
        if (tracks_of(scene, object) != nullptr) {
            throw Error(fmt::format("'{}' plays the clip '{}' rather than its tracks; play those, or delete them",
                                    scene.at(object).name, motion->name));
        }
        put_on_tracks(scene, motion->id, 0);
    }
    if (const Object* tracks = playing_tracks(scene, object)) {
        const std::vector<TimedStrip> before = timed_strips(scene, *tracks);
        edit_tracks(scene, tracks->id, [&](TracksPart& part) {
            for (const TimedStrip& timed : before) {
                warp_strip(timed, warp, *std::ranges::find(part.strips, timed.strip.name, &ClipStrip::name));
            }
        });
    }
    for (const ObjectId id : keyed_with(scene, object)) {
        if (scene.at(id).animation) {
            edit_animation(scene, id, [&](Animation& animation) { warp_animation(animation, warp); });
        }
    }
}

Channel warp_bringing(const Scene& scene, ObjectId object, double from, double to) {
    const std::string& name = scene.at(object).name;
    std::vector<WarpPoint> points{{to, from}};
    for (const TimedEvent& event : events_of(scene, object)) {
        const auto is_on = [&](const Marker& marker) { return std::abs(marker.time - event.time) < instant; };
        const auto marker = std::ranges::find_if(scene.settings.markers, is_on);
        if (marker == scene.settings.markers.end() || std::abs(event.time - from) < instant) {
            continue;
        }
        if (event.time > std::min(from, to) - instant && event.time < std::max(from, to) + instant) {
            throw Error(fmt::format("the event '{}' of '{}' is on the marker '{}', which is in the way", event.name,
                                    name, marker->name));
        }
        points.emplace_back(event.time, event.time);
    }
    const auto [earliest, latest] = std::ranges::minmax(points);
    const auto [start, end] = extent_of(scene, object, from);
    if (start < earliest.second - instant) {
        // What would be hurried too much starts sooner, if there is room.
        const double lead = earliest.second - start;
        const double seen =
            earliest.first - start > lead / 3 ? start : std::max(earliest.first - lead, std::min(start, 0.0));
        if (seen > earliest.first - instant) {
            throw Error(fmt::format("'{}' needs time before that event, and the marker leaves it none", name));
        }
        points.emplace_back(seen, start);
    }
    if (const double rest = end - latest.second; rest > instant) {
        const double pace = rest / (end - latest.first);
        points.emplace_back(pace >= 0.5 && pace <= 2 ? end : latest.first + rest, end);
    }
    return warp_through(std::move(points));
}

}  // namespace toile
