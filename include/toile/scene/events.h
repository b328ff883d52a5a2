#pragma once

#include "toile/motion/channel.h"
#include "toile/scene/scene.h"

namespace toile {

/// Something that happens to an object, at a time of the scene.
struct TimedEvent {
    std::string name;
    double time = 0;
    ObjectId holder = 0;  ///< whose `Animation::events` has it: the object, or one of its clips
    std::string strip;    ///< the one that plays that clip; empty where no tracks do
};

/// The object's own events, and those of the clips that it plays, in each pass of a loop; in the order of their times.
[[nodiscard]] std::vector<TimedEvent> events_of(const Scene& scene, ObjectId object);

/// Shows the object's motion through a warp (see time_warp.h) that never stands still. Its keys, its parent keys, its
/// events and the keys of whatever moves it are retimed, and its strips are moved and warped. A figure's playing clip
/// goes on tracks for that.
void warp_object(Scene& scene, ObjectId object, const Channel& warp);

/// The warp that shows at `to` what the object does at `from`. The start of its motion, and its events that are on
/// markers, stay where they are; so does its end, unless that would halve or double a pace.
/// Throws Error if one of those events is in the way.
[[nodiscard]] Channel warp_bringing(const Scene& scene, ObjectId object, double from, double to);

}  // namespace toile
