#pragma once

#include "target/stance.h"

namespace toile::motion {

/// Moves the ankles outwards where the thighs would otherwise pass through each other.
void part_thighs(const Physique& physique, Stance& stance);

/// How high the lowest point of the trunk, the head and the knees is.
[[nodiscard]] float body_height(const Physique& physique, const Stance& stance);

/// How high the lower hand is.
[[nodiscard]] float hand_height(const Physique& physique, const Stance& stance);

/// Swings the arms out of the trunk and lifts the hands out of the floor, smoothly over consecutive frames.
void clear_arms(const Physique& physique, std::span<Stance> stances, double frame_time);

}  // namespace toile::motion
