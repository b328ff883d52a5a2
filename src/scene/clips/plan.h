#pragma once

#include <mutex>

#include "toile/motion/clip.h"
#include "toile/motion/pose_sequence.h"
#include "toile/scene/action_part.h"
#include "toile/scene/tracks_part.h"

namespace toile {

/// What a strip plays: a motion as it is fitted, or an action; or neither, if its clip is gone.
struct StripSource {
    std::shared_ptr<const Clip> motion;
    std::shared_ptr<const ActionPart> action;

    bool operator==(const StripSource&) const = default;
};

struct PlannedStrip : TimedStrip {
    StripSource source;

    /// For each joint, 1 or 0: whether the strip sets its rotation, its translation and its scale. Empty for none.
    std::vector<Vec3> moved;
    bool carries = false;  ///< whether it says where the figure is
    PoseAt pose_at;        ///< by the scene's time
    Pose reference;        ///< that from which an added pose counts

    std::vector<bool> mask;
    Keys keys;  ///< those of an action that are not its joints'
    PropertyValues first_values;
    PropertyValues last_values;
    FloorPlace move;  ///< of the object's own transform
    FloorPlace pass;  ///< the same, from one pass of a loop to the next
};

/// All that is worked out once for one state of some tracks and their clips.
struct TracksPlan {
    std::vector<TimedStrip> timed;
    std::vector<std::vector<PlannedStrip>> tracks;  ///< of those that play
    std::shared_ptr<const Carriage> carriage;       ///< null for an object with no joints
    Pose still;
    bool has_poses = false;
    bool has_values = false;
    /// The first track that says where the figure is, and that track as one motion, whose feet do not slide.
    std::size_t carrier = 0;
    PoseAt sequence;
};

/// The last few plans, and what they were made from.
class TracksMemo {
public:
    std::shared_ptr<const TracksPlan> plan(const Scene& scene, const Object& tracks);

private:
    struct Entry {
        std::weak_ptr<const Part> tracks;
        std::weak_ptr<const Skeleton> skeleton;
        std::vector<StripSource> sources;
        std::shared_ptr<const TracksPlan> plan;
    };

    std::mutex mutex_;
    std::vector<Entry> entries_;
};

[[nodiscard]] std::shared_ptr<const TracksPlan> plan_of(const Scene& scene, const Object& tracks);

/// How much each strip of one track counts at a time. What is left of 1 goes to the tracks beneath.
struct StripShare {
    const PlannedStrip* strip = nullptr;
    float share = 0;
    float weight = 1;

    [[nodiscard]] float counts() const { return share * weight; }
};

[[nodiscard]] std::vector<StripShare> shares_at(std::span<const PlannedStrip> track, const Object& tracks, double time);

// In pose_mixing.cpp and value_mixing.cpp.

void plan_poses(TracksPlan& plan);
void plan_values(TracksPlan& plan);

}  // namespace toile
