#pragma once

#include <array>
#include <vector>

#include "toile/core/progress.h"
#include "toile/skin/figure.h"

namespace toile {

/// Cubic metres that each method loses, in the order of SkinMethod. A gain is negative.
using VolumeLosses = std::array<double, 4>;

struct JointVolume {
    int joint = 0;
    float angle = 0;      ///< of its turn from the bind pose
    VolumeLosses lost{};  ///< where this joint alone is turned
};

struct SkinVolume {
    double volume = 0;   ///< in the bind pose, with any holes capped
    bool closed = true;  ///< false if there were holes
    VolumeLosses lost{};
    std::vector<JointVolume> joints;  ///< those that lose the most by linear blending first
};

/// What the skin loses between the bind pose and `pose`: in all, and at each of the `most_joints` joints that bend the
/// most skin. Each joint takes some milliseconds.
[[nodiscard]] SkinVolume skin_volume(const Figure& figure, const Pose& pose, int most_joints = 8,
                                     const Progress& progress = {});

}  // namespace toile
