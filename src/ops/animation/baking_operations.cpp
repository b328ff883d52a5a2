#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/thinning.h"
#include "bodies.h"
#include "lookup.h"
#include "placing.h"
#include "toile/motion/clip.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"

namespace toile {
namespace {

constexpr double least_rate = 60;

bool is_bare_skeleton(const Object& object) {
    return object.as<MotionPart>() && object.as<MotionPart>()->body == 0;
}

/// What moves an object up to a stage. A bare skeleton that plays moves itself, unless keys have replaced its clip.
std::vector<ObjectId> movers_of(const Scene& scene, const Object& object, Stage last) {
    std::vector<ObjectId> movers;
    for (const auto& other : scene.objects()) {
        const bool is_own = other->id == object.id && is_bare_skeleton(object) && object.as<MotionPart>()->plays &&
                            (object.part->duration(scene) > 0 || !object.animation);
        if (is_own || (other->part->moves() == object.id && other->part->stage() <= last)) {
            movers.push_back(other->id);
        }
    }
    return movers;
}

bool is_posing(const std::string& path) {
    return path.starts_with("pose.") || path.starts_with("shifts.");
}

/// The scene without what the keys are to stand for. Clips and tracks stay, and stop playing.
Scene stripped(Scene scene, const Object& object, Stage last) {
    for (const ObjectId mover : movers_of(scene, object, last)) {
        if (scene.find(mover) == nullptr) {
            continue;
        }
        if (scene.at(mover).as<MotionPart>()) {
            edit_part<MotionPart>(scene, mover, [](MotionPart& part) { part.plays = false; });
        } else if (scene.at(mover).as<TracksPart>()) {
            edit_part<TracksPart>(scene, mover, [](TracksPart& part) { part.plays = false; });
        } else {
            remove_in_place(scene, mover);
        }
    }
    if (last >= Stage::posed) {
        edit_animation(scene, object.id, [](Animation& animation) {
            std::erase_if(animation.keys, [](const auto& entry) { return is_posing(entry.first); });
            animation.parents.clear();
        });
        if (object.as<RiggedPart>()) {
            edit_part<RiggedPart>(scene, object.id, [](RiggedPart& part) {
                part.pose.clear();
                part.shifts.clear();
            });
        }
    }
    return scene;
}

/// The properties that have no place in space, as they are seen.
std::map<std::string, Keyable> plain_properties(const Scene& scene, ObjectId id, double time, Stage last) {
    std::map<std::string, Keyable> found;
    for (Keyable& each : stored_keyables(object_at(scene, id, time))) {
        if (!each.path.starts_with("transform.") && (last < Stage::posed || !is_posing(each.path))) {
            found.emplace(each.path, each);
        }
    }
    const Object& object = scene.at(id);
    for (const auto& [name, weight] : object.as<RiggedPart>() ? shown_morphs(scene, object, time) : MorphWeights()) {
        found["morphs." + name] = {.path = "morphs." + name, .numbers = {weight}};
    }
    return found;
}

/// Gives one object keys wherever it would move otherwise in `bare` than it does in `seen`.
class Baker {
public:
    Baker(const Scene& seen, ObjectId id, Stage last, const Thinning& thinning, std::vector<double> times)
        : seen_(seen),
          bare_(stripped(seen, seen.at(id), last)),
          id_(id),
          last_(last),
          thinning_(thinning),
          times_(std::move(times)) {}

    Scene baked(Progress progress, Tally& tally) const {
        Keys keys = animation_of(bare_.at(id_)).keys;
        for (const FittedKeys& fitted : {fit_joints(progress.part(0.9)), fit_transform(progress.part(0.05)),
                                         fit_plain_properties(progress.part(0.05))}) {
            fitted.splice_into(keys);
            tally.add(fitted);
        }
        Scene scene = bare_;
        edit_animation(scene, id_, [&](Animation& animation) { animation.keys = std::move(keys); });
        return scene;
    }

private:
    [[nodiscard]] FittedKeys fit_joints(Progress progress) const {
        const Object& bare = bare_.at(id_);
        if (!skeleton_of(bare) || skeleton_of(bare)->joints.empty()) {
            return {};
        }
        const Skeleton skeleton = measured_skeleton(bare, times_.size());
        const Progress sampling = progress.part(0.15);
        std::vector<Pose> poses;
        std::vector<Pose> beneath;
        for (const double time : times_) {
            sampling.report(static_cast<double>(poses.size()) / static_cast<double>(times_.size()));
            poses.push_back(Moment{seen_, time, last_}.pose(seen_.at(id_)));
            if (beneath.empty() || !animation_of(bare).keys.empty()) {
                beneath.push_back(Moment{bare_, time, Stage::played}.pose(bare));
            }
        }
        FitSettings settings = thinning_.settings(bare, 0, progress.part(0.85));
        allow_past_limits(skeleton, poses, settings);
        return fit_poses(skeleton, times_, poses, settings, beneath);
    }

    [[nodiscard]] FittedKeys fit_transform(const Progress& progress) const {
        const bool changes_parent = last_ >= Stage::posed && !animation_of(seen_.at(id_)).parents.empty();
        std::vector<Transform> transforms;
        bool differs = false;
        for (const double time : times_) {
            progress.check();
            transforms.push_back(changes_parent ? decomposed(Moment{bare_, time}.world_from_holder(id_).inverse() *
                                                             Moment{seen_, time}.world_from_object(id_))
                                                : object_at(seen_, id_, time).transform);
            differs = differs || !transforms.back().matrix().isApprox(object_at(bare_, id_, time).transform.matrix());
        }
        if (!differs) {
            return {};
        }
        FittedKeys fitted = fit_transforms(times_, transforms, extremities_of(seen_, id_, 0),
                                           thinning_.settings(bare_.at(id_), 0, progress));
        // A scale that never changes has no keys, but may still be another than the object's own.
        if (const Vec3& scale = transforms.front().scale;
            !fitted.keys.contains("transform.scale") && !scale.isApprox(object_at(bare_, id_, 0).transform.scale)) {
            set_key(fitted.keys, "transform.scale", 0, Numbers(scale.begin(), scale.end()));
        }
        return fitted;
    }

    [[nodiscard]] FittedKeys fit_plain_properties(const Progress& progress) const {
        struct Recording {
            Keyable last;
            std::vector<std::vector<double>> channels;
            bool differs = false;
        };
        std::map<std::string, Recording> recordings;
        const PropertyValues start = values_at(animation_of(bare_.at(id_)).keys, 0);
        for (std::size_t k = 0; k < times_.size(); ++k) {
            progress.check();
            const auto unkeyed = plain_properties(bare_, id_, times_[k], last_);
            for (auto& [path, property] : plain_properties(seen_, id_, times_[k], last_)) {
                Recording& recording = recordings[path];
                recording.differs |= !unkeyed.contains(path) || unkeyed.at(path).numbers != property.numbers;
                if (property.numeric == Numeric::rotation) {
                    const bool joins = recording.channels.empty() && start.contains(path);
                    property.numbers = rotation_numbers(rotation_from(property.numbers),
                                                        joins ? start.at(path) : recording.last.numbers);
                }
                // A figure leaves out the turns, shifts and morphs that are 0.
                recording.channels.resize(property.numbers.size());
                for (std::size_t n = 0; n < recording.channels.size(); ++n) {
                    recording.channels[n].resize(times_.size());
                    recording.channels[n][k] = property.numbers[n];
                }
                recording.last = std::move(property);
            }
        }
        std::erase_if(recordings, [](const auto& entry) { return !entry.second.differs; });
        FittedKeys fitted{.to = times_.back()};
        for (const auto& [path, recording] : recordings) {
            PropertyKeys keys;
            for (const std::vector<double>& values : recording.channels) {
                keys.channels.push_back(thinning_.fit_number(times_, values, recording.last, progress));
                fitted.samples += keys.channels.back().keys.size() > 1 ? times_.size() : 0;
            }
            fitted.key_count += keys.key_count();
            fitted.keys[path] = std::make_shared<const PropertyKeys>(std::move(keys));
        }
        return fitted;
    }

    const Scene& seen_;
    Scene bare_;
    ObjectId id_;
    Stage last_;
    const Thinning& thinning_;
    std::vector<double> times_;
};

/// A lone clip's own samples, and the moments around its steps.
std::vector<double> played_times(const Scene& scene, const Object& object) {
    const Object* motion = is_bare_skeleton(object) ? &object : playing_motion(scene, object.id);
    if (motion == nullptr) {
        double end = 0;
        for (const ObjectId mover : movers_of(scene, object, Stage::played)) {
            end = std::max(end, scene.at(mover).part->duration(scene));
        }
        return times_on_frames(scene, 0, end, least_rate);
    }
    const auto clip = motion->as<MotionPart>()->fitted(scene);
    if (captured_frame_time(scene, object)) {
        return even_times(0, clip->duration(), (1 - 1e-9) / clip->frame_time);
    }
    std::vector<double> times;
    for (const float time : sample_times(*clip)) {
        if (times.empty() || time > times.back() + 1e-4) {
            times.push_back(times.empty() ? 0 : time);
        }
    }
    return times;
}

/// A bare skeleton is its clip, so it keeps the first frame.
void drop_clip(Scene& scene, ObjectId motion) {
    if (!is_bare_skeleton(scene.at(motion))) {
        scene.remove(motion);
        return;
    }
    edit_part<MotionPart>(scene, motion, [](MotionPart& part) {
        const Clip& whole = *part.source;
        Clip first{.name = whole.name, .skeleton = whole.skeleton, .frame_time = whole.frame_time};
        for (const Transform& joint : pose_at_frame(whole, 0)) {
            Track& track = first.tracks.emplace_back();
            track.rotations.assign(std::span(&joint.rotation, 1));
            track.translations.assign(std::span(&joint.translation, 1));
            if (joint.scale != whole.skeleton->joints[first.tracks.size() - 1].rest.scale) {
                track.scale_curve =
                    std::make_shared<const Curve<Vec3>>(Curve<Vec3>{.times = {0}, .values = {joint.scale}});
            }
        }
        part.source = std::make_shared<const Clip>(std::move(first));
        part.plays = true;
    });
}

/// A clip stands for the figure that it plays on.
const Object& moved_for(const Scene& scene, const Value& name_or_id) {
    const Object& named = object_for(scene, name_or_id);
    return named.part->moves() == 0 ? named : scene.at(named.part->moves());
}

struct ThinClip {
    Value object;
    Thinning thinning;
    bool keep_clip = true;

    static void fields(auto& self, auto&& field) {
        field(self.object,
              {.name = "object", .help = "What plays the clip, by name or id; all that play one if left out"});
        Thinning::fields(self.thinning, field);
        field(self.keep_clip,
              {.name = "keep_clip", .help = "Whether the clip stays in the scene, though it stops playing"});
    }

    void run(Work& work) const {
        solve_stale(work);
        std::vector<ObjectId> players;
        for (const auto& each : work.scene.objects()) {
            if ((object.is_null() || each->id == moved_for(work.scene, object).id) &&
                !movers_of(work.scene, *each, Stage::played).empty()) {
                players.push_back(each->id);
            }
        }
        if (players.empty()) {
            throw Error(object.is_null() ? "no clip plays, so there is nothing to thin"
                                         : fmt::format("no clip plays on '{}'", moved_for(work.scene, object).name));
        }
        Tally tally;
        for (const ObjectId id : players) {
            const Scene seen = work.scene;
            const Object* clip = is_bare_skeleton(seen.at(id)) ? &seen.at(id) : playing_motion(seen, id);
            work.scene = Baker(seen, id, Stage::played, thinning, played_times(seen, seen.at(id)))
                             .baked(work.context.progress.part(1.0 / static_cast<double>(players.size())), tally);
            if (!keep_clip && clip != nullptr) {
                drop_clip(work.scene, clip->id);
            }
        }
        tally.report(thinning, work.report);
    }
};

struct BakeMotion {
    Value object;
    Thinning thinning;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        Thinning::fields(self.thinning, field);
    }

    void run(Work& work) const {
        solve_stale(work);
        const Scene seen = work.scene;
        const Object& baked = moved_for(seen, object);
        const Animation& animation = animation_of(baked);
        if (movers_of(seen, baked, Stage::followed).empty() && animation.parents.empty() &&
            std::ranges::none_of(animation.keys, [](const auto& entry) { return is_posing(entry.first); })) {
            throw Error(fmt::format("nothing but its own keys moves '{}', so there is nothing to bake", baked.name));
        }
        // What is stripped away is gone for good, so a scene that is cut short is baked past its end.
        Scene uncut = seen;
        uncut.settings.length = 0;
        const double rate = std::max(least_rate, 1 / captured_frame_time(seen, baked).value_or(1));
        std::vector<double> times = times_on_frames(seen, 0, std::max(duration(seen), duration(uncut)), rate);
        Tally tally;
        work.scene =
            Baker(seen, baked.id, Stage::followed, thinning, std::move(times)).baked(work.context.progress, tally);
        tally.report(thinning, work.report);
    }
};

}  // namespace

std::vector<Operation> baking_operations() {
    return {
        define<ThinClip>({.name = "thin_clip",
                          .title = "Thin clip to keys",
                          .help = "Turns the clip or the tracks that play into a few keys, which play in their place. "
                                  "Turns, goals and following through stay on top. Reports `samples` and `keys`, "
                                  "both summed over channels, and `max_error`.",
                          .slow = true}),
        define<BakeMotion>(
            {.name = "bake_motion",
             .title = "Bake to keys",
             .help = "Turns all that moves an object into a few keys of its own: clips, tracks, turns, "
                     "goals, following through and changes of parent. Clips and tracks stop playing, and the "
                     "rest is removed. Reports as `thin_clip` does.",
             .slow = true})};
}

}  // namespace toile
