#pragma once

#include <functional>

#include "toile/motion/carriage.h"

// Motions joined end to end. What these return may be called on any thread, and at times in any order.
namespace toile {

/// A motion: the pose at any time. Driven joints are left to the caller.
using PoseAt = std::function<Pose(double time)>;

/// The stretch of `motion` from one time to another, over and over from the time 0 until `length`.
///
/// Each pass starts where the last ended, and goes straight on unless the stretch itself turns. Poses and their speeds
/// are eased into one another at each seam, and planted feet stay where they are.
[[nodiscard]] PoseAt looped(const std::shared_ptr<const Carriage>& carriage, PoseAt motion, double from, double to,
                            double length);

/// One of several motions that take over from one another.
struct SequenceLink {
    PoseAt motion;
    double start = 0;
    double fade = 0;      ///< the seconds in which it takes over
    bool follows = true;  ///< whether it goes on from the place and heading that the figure has by then
    float turn = 0;       ///< about Y, at its start
};

/// The move over the floor that brings `next` to where `last` is from one time to another, facing its way.
[[nodiscard]] FloorPlace move_to_follow(const Carriage& carriage, const PoseAt& last, const PoseAt& next, double from,
                                        double to);

/// The links, which are in the order of their starts, as one motion. The first holds before its start too.
///
/// In a cross-fade the figure's speed goes smoothly from that of one motion to that of the next. Planted feet stay
/// where they are, and a foot that has to be somewhere else steps there.
[[nodiscard]] PoseAt in_sequence(const std::shared_ptr<const Carriage>& carriage, std::vector<SequenceLink> links);

}  // namespace toile
