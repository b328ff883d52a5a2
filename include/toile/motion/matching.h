#pragma once

#include "toile/motion/clip.h"
#include "toile/motion/pose_sequence.h"

// Finds the moments at which motions are alike.
namespace toile {

/// The time at which a clip's motion starts: after the T pose that many captures have as their first frame.
[[nodiscard]] double lead_in_of(const std::shared_ptr<const Clip>& clip);

/// The stretch between two times that loops best: it ends as it starts, in pose and speed, and in full motion, so that
/// a walk gives its steady strides. Only the first 20 seconds are searched. Too short a stretch comes back as it is.
[[nodiscard]] std::pair<double, double> best_cycle(const Carriage& carriage, const PoseAt& motion, double from,
                                                   double to);

/// The start, within a range, at which `next` is most in step with `last` until that ends. `next` counts from 0.
/// Of those that are equally good, it is the nearest to `wanted`.
[[nodiscard]] double start_in_step(const Carriage& carriage, const PoseAt& last, double end, const PoseAt& next,
                                   double wanted, std::pair<double, double> range);

/// How the moments that match in several clips of one action are found. `footfalls` takes whole clips that have the
/// same steps. `strides` takes as many whole strides from the middle of each as they all have. `warping` is dynamic
/// time warping of their poses. `automatic` is the first of those that suits.
enum class Matching { automatic, footfalls, strides, warping };

constexpr auto enum_names(Matching /*tag*/) {
    return std::array{"automatic", "footfalls", "strides", "warping"};
}

struct KeyTimes {
    std::vector<std::vector<double>> times;  ///< as many for each clip, rising, from its start to its end
    Matching found_by = Matching::automatic;
};

/// The clips have one skeleton. Where they do not suit the way that is asked for, the next one is taken.
[[nodiscard]] KeyTimes match_clips(std::span<const std::shared_ptr<const Clip>> clips, Matching way);

}  // namespace toile
