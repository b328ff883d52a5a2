#pragma once

#include <span>

#include "toile/motion/clip.h"

// Verbs and adverbs (Rose, Cohen and Bodenheimer 1998): clips of one action, and the styles between and beyond them.
namespace toile {

/// How far beyond its examples a blend goes on an axis, as a share of their range.
inline constexpr double blend_overshoot = 0.5;

/// The weight of each example at a place: a linear model, with radial basis functions for what that leaves. They sum
/// to 1, and at an example it alone has any. No two of the places are the same.
[[nodiscard]] std::vector<float> blend_weights(std::span<const std::vector<double>> places, std::span<const double> at);

/// The clips, which have one skeleton, mixed at their matching moments. The time between key times is mixed too, as is
/// the speed over the floor; planted feet stay put. `key_times` has as many rising times for each clip, and at least 2.
[[nodiscard]] Clip blend_clips(std::span<const std::shared_ptr<const Clip>> clips,
                               std::span<const std::vector<double>> key_times, std::span<const float> all_weights);

}  // namespace toile
