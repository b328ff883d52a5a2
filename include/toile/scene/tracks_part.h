#pragma once

#include "toile/motion/channel.h"
#include "toile/motion/joint_mask.h"
#include "toile/scene/scene.h"

namespace toile {

class TracksMemo;

/// `whole` repeats all that is left by trimming, and `cycle` the stretch of that which loops best.
enum class Looping { off, whole, cycle };

constexpr auto enum_names(Looping /*tag*/) {
    return std::array{"off", "whole", "cycle"};
}

/// What a strip does to the tracks beneath. `add` adds its change since its first frame, and `offset` its difference
/// from the rest pose, or from zero.
enum class Mixing { replace, add, offset };

constexpr auto enum_names(Mixing /*tag*/) {
    return std::array{"replace", "add", "offset"};
}

/// One use of a clip on a track.
struct ClipStrip {
    std::string name;
    ObjectId clip = 0;
    int track = 1;
    double start = 0;
    double from = 0;
    std::optional<double> to;
    double speed = 1;
    Looping loop = Looping::off;
    double skip = 0;
    std::optional<double> length;
    double fade_in = 0;
    double fade_out = 0;
    double weight = 1;
    bool mute = false;
    Mixing mixing = Mixing::replace;
    JointMask mask;
    bool follows = true;
    double turn = 0;
    bool holds = true;
    Channel warp;  ///< as in time_warp.h; both of its times count from the strip's start

    static void fields(auto& self, auto&& field) {
        const auto seconds = [](std::string_view called, std::string_view help) {
            return FieldInfo{
                .name = called, .help = help, .quantity = Quantity::time, .minimum = 0, .maximum = latest_key};
        };
        field(self.name, {.name = "name", .help = "No two of an object's strips share one"});
        field(self.clip, {.name = "clip", .help = "The id of a motion or an action"});
        field(self.track,
              {.name = "track", .help = "From 1; later tracks cover earlier ones", .minimum = 1, .maximum = 100});
        field(self.start, seconds("start", "When it starts in the scene"));
        field(self.from, seconds("from", "The first time of the clip that it plays"));
        field(self.to, seconds("to", "The last; with null, the clip's end"));
        field(self.speed, {.name = "speed", .help = "2 plays it in half the time", .minimum = 0.01, .maximum = 100});
        field(self.loop, {.name = "loop", .help = "Repeats the `whole` of it, or the `cycle` in it that loops best"});
        field(self.skip, seconds("skip", "How far into its first pass a loop starts"));
        field(self.length, seconds("length", "How long a loop or a pose plays at speed 1; with null, one pass"));
        field(self.fade_in, seconds("fade_in", "How long it takes to come in; an overlap counts as that"));
        field(self.fade_out, seconds("fade_out", "How long it takes to go, unless the next strip overlaps it"));
        field(self.weight, {.name = "weight",
                            .help = "How much it counts",
                            .quantity = Quantity::fraction,
                            .minimum = 0,
                            .maximum = 1,
                            .keyable = true});
        field(self.mute, {.name = "mute", .help = "Whether it is left out"});
        field(self.mixing, {.name = "mixing",
                            .help = "`add` adds its change since its first frame to the tracks before, and `offset` "
                                    "its difference from rest"});
        field(self.mask,
              {.name = "mask", .help = "The joints that it moves: {regions, branches, joints}; all, if it is empty"});
        field(self.follows,
              {.name = "follows", .help = "Whether it starts where the last strip left the object, facing its way"});
        field(self.turn, {.name = "turn",
                          .help = "How far it is turned to the left",
                          .quantity = Quantity::angle,
                          .minimum = -7,
                          .maximum = 7});
        field(self.holds, {.name = "holds", .help = "Whether its first and last frames last before and after it"});
        field(self.warp, {.name = "warp", .help = "From the seconds since its start to those that it has played"});
    }
    void validate() const;

    /// The property of the tracks that keys its weight, in the scene's time.
    [[nodiscard]] std::string weight_path() const { return "strips." + name + ".weight"; }
};

struct StripTrack {
    std::string name;
    bool mute = false;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.mute, {.name = "mute", .help = "Whether its strips are left out"});
    }
};

/// Plays clips for one object, under the scene's clock. While it plays, a figure's own playing clip does not. The
/// object's keys stay on top. A strip whose clip has been deleted is passed over.
struct TracksPart final : Part {
    static constexpr std::size_t max_tracks = 100;
    static constexpr std::size_t max_strips = 500;

    ObjectId object = 0;
    bool plays = true;
    std::vector<StripTrack> tracks;
    std::vector<ClipStrip> strips;
    std::shared_ptr<TracksMemo> memo;  ///< copies of a part share one

    TracksPart();

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The id of the object that it moves"});
        field(self.plays, {.name = "plays", .help = "Whether it plays, rather than one of the figure's clips"});
        field(self.tracks, {.name = "tracks"});
        field(self.strips, {.name = "strips"});
    }
    void validate() const;

    /// Null where there is none.
    [[nodiscard]] const ClipStrip* strip_named(std::string_view name) const;
    /// Adds tracks until there is one of that number.
    void reach_track(int number);

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {object}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id);
    void check(const Scene& scene) const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    [[nodiscard]] ObjectId moves() const override { return plays ? object : 0; }
    [[nodiscard]] std::vector<ObjectId> watches() const override;
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// A strip as it plays now. Its played time runs from 0 at `from`, and on through every pass of a loop.
struct TimedStrip {
    ClipStrip strip;
    double clip_length = 0;
    double earliest = 0;  ///< where the clip's motion starts
    double from = 0;      ///< the stretch of the clip that is played, or looped
    double to = 0;
    double first = 0;  ///< the played times at its start and its end
    double last = 0;
    double end = 0;       ///< in the scene
    double takeover = 0;  ///< how long it takes to come in
    bool overlapped = false;
    bool silent = false;

    /// Whether its length is free of the clip's, as that of a loop or of a single pose is.
    [[nodiscard]] bool stretches() const { return loops() || clip_length <= 0; }
    [[nodiscard]] bool loops() const { return strip.loop != Looping::off && to - from >= 0.01; }
    /// The first is held before the strip, and the last after it.
    [[nodiscard]] double played(double time) const;
    /// When a played time is reached.
    [[nodiscard]] double time_of(double played) const;
    /// The pass of a loop, from 0, and the time in the clip.
    [[nodiscard]] std::pair<long, double> in_clip(double played) const;
};

/// The object's tracks, playing or not; null if it has none.
[[nodiscard]] const Object* tracks_of(const Scene& scene, ObjectId object);
/// Null unless they play.
[[nodiscard]] const Object* playing_tracks(const Scene& scene, ObjectId object);

/// The object that a motion, an action or tracks are for; for anything else, the object itself.
[[nodiscard]] ObjectId owner_of(const Object& object);
/// The object's motions and actions, in the scene's order.
[[nodiscard]] std::vector<const Object*> clips_for(const Scene& scene, ObjectId object);

/// By track, and then by start. Only the first call after an edit takes time.
[[nodiscard]] std::vector<TimedStrip> timed_strips(const Scene& scene, const Object& tracks);

/// The start near its own at which a strip is most in step with the one before it on its track, and overlaps that.
/// Nothing where there is none before it, or the two do not both move a figure about.
[[nodiscard]] std::optional<double> start_in_step(const Scene& scene, const Object& tracks, std::string_view name);

/// Adds a strip of a motion or an action to the tracks of the object that it is for, and plays them. A motion goes on
/// the first track, and an action on a new one. With no start, a motion is cross-faded from the last one there, in
/// step. Returns the strip's name.
std::string put_on_tracks(Scene& scene, ObjectId clip, std::optional<double> start = {});

/// The same for a whole strip, on the tracks of `object`. Its name is numbered if it is taken. The first tracks of a
/// figure take its playing clip along, where the strip would lie over that rather than take its place.
std::string add_strip(Scene& scene, ObjectId object, ClipStrip strip, bool after_last);

/// Replaces the tracks by a copy that `change` has changed, without the strips of deleted clips. Throws Error if they
/// are then not valid.
void edit_tracks(Scene& scene, ObjectId tracks, const std::function<void(TracksPart&)>& change);

}  // namespace toile
