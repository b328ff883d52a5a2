#pragma once

#include "toile/scene/frame.h"

namespace toile {

/// Whether a surface within `box` is a floor: wide, flat, no cloth, and no higher than the ground.
[[nodiscard]] inline bool is_ground(const Box& box, const Material& material) {
    const float width = std::min(box.sizes().x(), box.sizes().z());
    return !box.isEmpty() && !material.two_sided && width > 1 && box.max().y() < 0.02F &&
           box.sizes().y() < 0.1F * width;
}

/// The same as `posed_bounds`, but a floor counts only where there is nothing else.
[[nodiscard]] Box subject_bounds(Frame frame);

}  // namespace toile
