#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/strips.h"
#include "bodies.h"
#include "lookup.h"
#include "toile/core/text.h"
#include "toile/motion/time_warp.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

/// No trimming leaves less, in seconds.
constexpr double shortest_strip = 0.02;

/// The fields of a strip that an operation may set; those that are left out stay as they are.
struct StripChanges {
    std::optional<std::string> name;
    std::optional<int> track;
    std::optional<double> start;
    std::optional<double> from;
    std::optional<double> to;
    std::optional<double> speed;
    std::optional<Looping> loop;
    std::optional<double> length;
    std::optional<double> fade_in;
    std::optional<double> fade_out;
    std::optional<double> weight;
    std::optional<bool> mute;
    std::optional<Mixing> mixing;
    std::optional<JointMask> mask;
    std::optional<bool> follows;
    std::optional<double> turn;
    std::optional<bool> holds;
    std::optional<std::vector<std::vector<double>>> warp;

    static FieldInfo row(std::string_view called, std::string_view help = {}) {
        static const std::vector<FieldDescription> rows = describe_fields<ClipStrip>();
        FieldInfo info =
            std::ranges::find(rows, called, [](const FieldDescription& each) { return each.info.name; })->info;
        info.help = help.empty() ? info.help : help;
        return info;
    }

    static void fields(auto& self, auto&& field) {
        field(self.name, row("name"));
        field(self.track, row("track"));
        field(self.start, row("start"));
        field(self.from, row("from"));
        field(self.to, row("to", "The last"));
        field(self.speed, row("speed"));
        field(self.loop, row("loop"));
        field(self.length, row("length", "How long a loop or a pose plays at speed 1"));
        field(self.fade_in, row("fade_in"));
        field(self.fade_out, row("fade_out"));
        field(self.weight, row("weight"));
        field(self.mute, row("mute"));
        field(self.mixing, row("mixing"));
        field(self.mask, row("mask"));
        field(self.follows, row("follows"));
        field(self.turn, row("turn"));
        field(self.holds, row("holds"));
        field(self.warp, {.name = "warp",
                          .help = "Points [seconds since its start, seconds played], for a smooth curve from [0, 0]",
                          .quantity = Quantity::time,
                          .minimum = 0,
                          .maximum = latest_key});
    }

    void apply(const Object& moved, ClipStrip& strip) const {
        const auto take = [](const auto& given, auto& own) {
            if (given) {
                own = *given;
            }
        };
        // A warp counts in the strip's own seconds, and so keeps its shape at another speed.
        for (Key& key : strip.warp.keys) {
            key.time *= strip.speed / speed.value_or(strip.speed);
            key.value *= strip.speed / speed.value_or(strip.speed);
        }
        strip.name = trimmed(name.value_or(strip.name));
        take(track, strip.track);
        take(start, strip.start);
        take(from, strip.from);
        strip.to = to ? to : strip.to;
        take(speed, strip.speed);
        take(loop, strip.loop);
        strip.length = length ? length : strip.length;
        take(fade_in, strip.fade_in);
        take(fade_out, strip.fade_out);
        take(weight, strip.weight);
        take(mute, strip.mute);
        take(mixing, strip.mixing);
        take(mask, strip.mask);
        take(follows, strip.follows);
        take(turn, strip.turn);
        take(holds, strip.holds);
        if (mask && !mask->empty()) {
            const auto skeleton = skeleton_of(moved);
            if (!skeleton || skeleton->joints.empty()) {
                throw Error(fmt::format("'{}' has no joints to mask", moved.name));
            }
            mask->check(*Carriage::of(skeleton));
        }
        if (warp) {
            strip.warp = curve();
        }
    }

    [[nodiscard]] Channel curve() const {
        std::vector<WarpPoint> points{{0, 0}};
        for (const std::vector<double>& point : *warp) {
            if (point.size() != 2) {
                throw Error("each point of a warp is two times");
            }
            points.emplace_back(point[0], point[1]);
        }
        const Channel channel = warp_through(std::move(points));
        return channel.keys.size() > 1 ? channel : Channel();
    }

    void check_trim(const TimedStrip& timed) const {
        if (from && timed.to <= timed.from && timed.clip_length > 0) {
            throw Error(fmt::format("from {:g} s, nothing is left of the clip, which lasts {:.3f} s", *from,
                                    timed.clip_length));
        }
    }
};

void report_strip(const TimedStrip& timed, Report& report) {
    report.data["strip"] = timed.strip.name;
    report.data["start"] = timed.strip.start;
    report.data["end"] = timed.end;
}

/// Moves a strip with the keys of its weight.
void move_weight(Scene& scene, ObjectId tracks, const std::string& path, double by) {
    if (const Keys& keys = animation_of(scene.at(tracks)).keys; by != 0 && keys.contains(path)) {
        PropertyKeys moved = *keys.at(path);
        for (Key& key : moved.channels.front().keys) {
            key.time += by;
        }
        moved.validate();
        edit_animation(scene, tracks, [&](Animation& animation) {
            animation.keys[path] = std::make_shared<const PropertyKeys>(moved);
        });
    }
}

struct AddStrip {
    Value clip;
    Value object;
    StripChanges changes;

    static void fields(auto& self, auto&& field) {
        field(self.clip, {.name = "clip", .help = "The name or id of a motion or an action", .required = true});
        field(self.object, {.name = "object", .help = "The object to move; the one that the clip is for if left out"});
        StripChanges::fields(self.changes, field);
    }

    void run(Work& work) const {
        solve_stale(work);
        const Object source = object_for(work.scene, clip);
        if (!source.part->is_clip()) {
            throw Error(fmt::format("'{}' is a {}, not a motion or an action", source.name, source.kind()));
        }
        const ObjectId moved = owner_of(object.is_null() ? source : object_for(work.scene, object));
        ClipStrip strip{.name = source.name, .clip = source.id};
        changes.apply(work.scene.at(moved), strip);
        const bool is_layer = strip.mixing != Mixing::replace || !strip.mask.empty();
        strip.holds = changes.holds.value_or(!is_layer && (strip.track == 1 || source.kind() == "action"));
        if (const Object* tracks = tracks_of(work.scene, moved); tracks != nullptr && !changes.track && is_layer) {
            for (const TimedStrip& other : timed_strips(work.scene, *tracks)) {
                strip.track = other.strip.track + 1;
            }
        }
        if (!strip.holds) {
            strip.fade_in = changes.fade_in.value_or(strip.start > 0 ? 0.25 : 0);
            strip.fade_out = changes.fade_out.value_or(0.25);
        }
        const ChosenStrip added{add_strip(work.scene, moved, strip, !changes.start), moved};
        changes.check_trim(added.timed(work.scene));
        report_strip(added.timed(work.scene), work.report);
        work.report.data["tracks"] = added.tracks(work.scene).id;
    }
};

struct SetStrip : ChosenStrip {
    StripChanges changes;

    static void fields(auto& self, auto&& field) {
        ChosenStrip::fields(self, field);
        StripChanges::fields(self.changes, field);
    }

    void run(Work& work) const {
        const TimedStrip before = timed(work.scene);
        const Object holder = tracks(work.scene);
        const Object moved = work.scene.at(owner_of(holder));
        ClipStrip changed = before.strip;
        changes.apply(moved, changed);
        // One that plays to the end goes on doing so when its clip grows.
        if (changed.to && std::abs(*changed.to - before.clip_length) < 1e-6) {
            changed.to.reset();
        }
        edit(work.scene, [&](ClipStrip& own) { own = changed; });
        move_weight(work.scene, holder.id, changed.weight_path(), changed.start - before.strip.start);
        const TimedStrip after = ChosenStrip{changed.name, holder.id}.timed(work.scene);
        changes.check_trim(after);
        report_strip(after, work.report);
    }
};

struct TrimStrip : ChosenStrip {
    std::optional<double> start;
    std::optional<double> end;

    static void fields(auto& self, auto&& field) {
        ChosenStrip::fields(self, field);
        field(self.start, StripChanges::row("start", "The scene's time at which it is to start"));
        FieldInfo ending = StripChanges::row("start", "The one at which it is to end");
        ending.name = "end";
        field(self.end, ending);
    }

    void run(Work& work) const {
        if (start && end && *end <= *start) {
            throw Error(fmt::format("the strip '{}' would end before it starts", strip));
        }
        if (end) {
            edit(work.scene, [&, now = timed(work.scene)](ClipStrip& own) { trim_end(now, own); });
        }
        if (start) {
            edit(work.scene, [&, now = timed(work.scene)](ClipStrip& own) { trim_start(now, own); });
        }
        report_strip(timed(work.scene), work.report);
    }

    void trim_end(const TimedStrip& now, ClipStrip& own) const {
        const double played = std::max(own.speed * warped(own.warp, *end - own.start), shortest_strip);
        if (now.stretches()) {
            own.length = played;
        } else {
            own.to = now.from + played < now.clip_length - 1e-6 ? std::optional(now.from + played) : std::nullopt;
        }
    }

    /// What is left plays when it did.
    void trim_start(const TimedStrip& now, ClipStrip& own) const {
        const double wanted = own.speed * warped(own.warp, *start - own.start);
        const double most = std::max(now.last - now.first - shortest_strip, 0.0);
        const double cut = std::clamp(wanted, now.stretches() ? -latest_key : now.earliest - now.from, most);
        const double later = unwarped(own.warp, cut / own.speed);
        if (!own.warp.keys.empty()) {
            const double pace = pace_of(own.warp, later);
            own.warp.set({later, cut / own.speed, pace, pace, Interpolation::cubic, Tangents::aligned});
            std::erase_if(own.warp.keys, [&](const Key& key) { return key.time < later; });
            for (Key& key : own.warp.keys) {
                key.time -= later;
                key.value -= cut / own.speed;
            }
            keep_rising(own.warp);
        }
        own.start = std::max(own.start + later, 0.0);
        if (!now.stretches()) {
            own.from = now.from + cut;
            return;
        }
        own.length = now.last - now.first - cut;
        if (const double span = now.to - now.from; now.loops()) {
            own.skip = now.first + cut - span * std::floor((now.first + cut) / span);
        }
    }
};

struct MatchStrip : ChosenStrip {
    void run(Work& work) const {
        const TimedStrip before = timed(work.scene);
        const auto start = start_in_step(work.scene, tracks(work.scene), strip);
        if (!start) {
            throw Error(
                fmt::format("'{}' follows no other motion on its track, so has none to be in step with", strip));
        }
        edit(work.scene, [&](ClipStrip& own) { own.start = *start; });
        move_weight(work.scene, tracks(work.scene).id, before.strip.weight_path(), *start - before.strip.start);
        report_strip(timed(work.scene), work.report);
    }
};

struct CopyStrip : ChosenStrip {
    void run(Work& work) const {
        const ObjectId moved = owner_of(tracks(work.scene));
        ClipStrip copy = timed(work.scene).strip;
        copy.name = work.scene.at(copy.clip).name;
        report_strip(ChosenStrip{add_strip(work.scene, moved, copy, true), moved}.timed(work.scene), work.report);
    }
};

struct DeleteStrip : ChosenStrip {
    void run(Work& work) const {
        edit_tracks(work.scene, tracks(work.scene).id, [&](TracksPart& part) {
            std::erase_if(part.strips, [&](const ClipStrip& own) { return own.name == strip; });
        });
    }
};

struct ListStrips {
    Value object;

    static void fields(auto& self, auto&& field) { field(self.object, object_parameter); }

    void run(Work& work) const {
        Value::List strips;
        for (const TimedStrip& timed : timed_strips(work.scene, tracks_for(work.scene, object))) {
            strips.emplace_back(Value::Record{{"name", timed.strip.name},
                                              {"clip", work.scene.at(timed.strip.clip).name},
                                              {"track", timed.strip.track},
                                              {"start", timed.strip.start},
                                              {"end", timed.end},
                                              {"from", timed.from},
                                              {"to", timed.to}});
        }
        work.report.data["strips"] = std::move(strips);
    }
};

}  // namespace

std::vector<Operation> strip_operations() {
    return {
        define<AddStrip>(
            {.name = "add_strip",
             .title = "Add strip",
             .help = "Puts a clip on an object's tracks, and plays those. With no `start` it comes after the last "
                     "on its track, and a motion is cross-faded from that, in step. One that is added or masked "
                     "gets a track of its own, and fades. Reports `strip`, `start`, `end` and `tracks`."}),
        define<SetStrip>({.name = "set_strip",
                          .title = "Change strip",
                          .help =
                              "Moves a strip, or changes how it plays. Strips that overlap on a track are cross-faded. "
                              "Reports `strip`, `start` and `end`.",
                          .keys = true}),
        define<TrimStrip>(
            {.name = "trim_strip",
             .title = "Trim strip",
             .help = "Moves either end of a strip, as far as its clip goes. What is left plays when it did."}),
        define<MatchStrip>(
            {.name = "match_strip",
             .title = "Put strip in step",
             .help = "Moves a strip a little, to where it overlaps the one before it and is most in step with that."}),
        define<CopyStrip>({.name = "copy_strip",
                           .title = "Duplicate strip",
                           .help = "Adds the same again after the last on its track. Reports `strip`."}),
        define<DeleteStrip>(
            {.name = "delete_strip", .title = "Delete strip", .help = "Takes a strip off its track. Its clip stays."}),
        define<ListStrips>({.name = "list_strips",
                            .title = "List strips",
                            .help = "Reports `strips: [{name, clip, track, start, end, from, to}]`, as they play now.",
                            .edits = false})};
}

}  // namespace toile
