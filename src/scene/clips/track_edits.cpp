#include <fmt/format.h>

#include "clips/plan.h"
#include "clips/playing.h"
#include "toile/motion/matching.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

constexpr double usual_overlap = 0.5;

void append(TracksPart& part, ClipStrip strip) {
    const std::string wanted = strip.name;
    for (int number = 2; part.strip_named(strip.name) != nullptr; ++number) {
        strip.name = fmt::format("{} {}", wanted, number);
    }
    part.reach_track(strip.track);
    part.strips.push_back(std::move(strip));
}

/// Moves the newest strip to where the others on its track end. Motions overlap, in step.
void put_last(Scene& scene, ObjectId tracks) {
    const ClipStrip strip = scene.at(tracks).as<TracksPart>()->strips.back();
    std::optional<TimedStrip> last;
    double length = 0;
    for (const TimedStrip& timed : timed_strips(scene, scene.at(tracks))) {
        if (timed.strip.name == strip.name) {
            length = timed.end - timed.strip.start;
        } else if (timed.strip.track == strip.track && (!last || timed.end > last->end)) {
            last = timed;
        }
    }
    if (!last) {
        return;
    }
    const auto start_at = [&](double start) {
        edit_tracks(scene, tracks, [&](TracksPart& part) { part.strips.back().start = std::min(start, latest_key); });
    };
    const bool fades = scene.at(strip.clip).as<MotionPart>() != nullptr;
    start_at(last->end - (fades ? std::min({usual_overlap, length / 2, (last->end - last->strip.start) / 2}) : 0));
    if (const auto start = fades ? start_in_step(scene, scene.at(tracks), strip.name) : std::nullopt) {
        start_at(*start);
    }
}

}  // namespace

std::optional<double> start_in_step(const Scene& scene, const Object& tracks, std::string_view name) {
    const auto plan = plan_of(scene, tracks);
    for (const std::vector<PlannedStrip>& track : plan->tracks) {
        for (std::size_t k = 1; k < track.size(); ++k) {
            const PlannedStrip& last = track[k - 1];
            const PlannedStrip& next = track[k];
            if (next.strip.name != name || !last.carries || !next.carries) {
                continue;
            }
            // About a stride is searched, and each strip keeps some of its length to itself.
            const double longest = 0.75 * std::min(last.end - last.strip.start, next.end - next.strip.start);
            const double least = std::clamp(last.end - next.strip.start - 0.6, std::min(0.3, longest), longest);
            const double most = std::min(least + 1.2, longest);
            return start_in_step(*plan->carriage, last.pose_at, last.end,
                                 [&](double time) { return next.pose_at(next.strip.start + time); },
                                 std::clamp(next.strip.start, last.end - most, last.end - least),
                                 {last.end - most, last.end - least});
        }
    }
    return std::nullopt;
}

void edit_tracks(Scene& scene, ObjectId tracks, const std::function<void(TracksPart&)>& change) {
    auto part = std::make_shared<TracksPart>(*scene.at(tracks).as<TracksPart>());
    std::erase_if(part->strips, [&](const ClipStrip& strip) { return scene.find(strip.clip) == nullptr; });
    change(*part);
    part->validate();
    Keys keys = animation_of(scene.at(tracks)).keys;
    const auto is_orphan = [&](const auto& entry) {
        return std::ranges::count(part->strips, entry.first, &ClipStrip::weight_path) == 0;
    };
    const bool orphans = std::erase_if(keys, is_orphan) > 0;
    scene.replace_part(tracks, std::move(part));
    if (orphans) {
        edit_animation(scene, tracks, [&](Animation& animation) { animation.keys = std::move(keys); });
    }
}

std::string add_strip(Scene& scene, ObjectId object, ClipStrip strip, bool after_last) {
    if (tracks_of(scene, object) == nullptr) {
        const auto part = std::make_shared<TracksPart>();
        part->object = object;
        const bool lies_over = strip.track > 1 || strip.mixing != Mixing::replace || !strip.mask.empty() ||
                               scene.at(strip.clip).as<ActionPart>();
        if (const Object* playing = playing_motion(scene, object);
            playing != nullptr && playing->id != strip.clip && lies_over) {
            append(*part, {.name = playing->name, .clip = playing->id});
            strip.track = std::max(strip.track, 2);
        }
        scene.add({.name = scene.at(object).name + " tracks", .part = part});
    }
    const ObjectId tracks = tracks_of(scene, object)->id;
    // A deleted clip's strip may have left keys under the name.
    edit_tracks(scene, tracks, [](TracksPart& part) { part.plays = true; });
    edit_tracks(scene, tracks, [&](TracksPart& part) { append(part, std::move(strip)); });
    if (after_last) {
        put_last(scene, tracks);
    }
    return scene.at(tracks).as<TracksPart>()->strips.back().name;
}

std::string put_on_tracks(Scene& scene, ObjectId clip, std::optional<double> start) {
    const Object object = scene.at(clip);
    ClipStrip strip{.name = object.name, .clip = clip, .start = start.value_or(0)};
    if (const Object* tracks = tracks_of(scene, owner_of(object)); tracks != nullptr && object.as<ActionPart>()) {
        for (const TimedStrip& other : timed_strips(scene, *tracks)) {
            strip.track = other.strip.track + 1;
        }
    }
    return add_strip(scene, owner_of(object), std::move(strip), !start);
}

void rename_joint_in_tracks(Scene& scene, ObjectId object, const std::string& from, const std::string& to) {
    std::map<std::string, std::string> paths{{"pose." + from, "pose." + to}, {"shifts." + from, "shifts." + to}};
    for (const JointPart part : {JointPart::rotation, JointPart::translation, JointPart::scale}) {
        paths[joint_path(from, part)] = joint_path(to, part);
    }
    for (const Scene before = scene; const Object* clip : clips_for(before, object)) {
        if (const auto* action = clip->as<ActionPart>()) {
            auto renamed = std::make_shared<ActionPart>(*action);
            for (const auto& [old_path, new_path] : paths) {
                if (const auto keys = renamed->keys.extract(old_path)) {
                    renamed->keys[new_path] = keys.mapped();
                }
            }
            scene.replace_part(clip->id, std::move(renamed));
        }
    }
    if (const Object* tracks = tracks_of(scene, object)) {
        edit_tracks(scene, tracks->id, [&](TracksPart& part) {
            for (ClipStrip& strip : part.strips) {
                std::ranges::replace(strip.mask.joints, from, to);
                std::ranges::replace(strip.mask.branches, from, to);
            }
        });
    }
}

}  // namespace toile
