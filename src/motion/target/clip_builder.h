#pragma once

#include <optional>

#include "target/stance.h"
#include "toile/motion/clip.h"

namespace toile::motion {

/// The fingers of one hand; one that is left out is relaxed.
using HandShape = std::array<std::optional<FingerShape>, finger_count>;

/// Joint rotations from stances, one for each frame. `hands` has a shape for each frame too, or none for a relaxed
/// hand.
[[nodiscard]] Clip build_clip(const Physique& physique, std::span<const Stance> stances, double frame_time,
                              const std::array<std::vector<HandShape>, 2>& hands = {});

}  // namespace toile::motion
