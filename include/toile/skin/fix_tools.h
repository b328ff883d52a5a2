#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "toile/core/progress.h"
#include "toile/skin/brush.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

/// What `solve_fixes` did at one joint.
struct SolvedJoint {
    int joint = 0;
    int fixes = 0;
    std::string skipped;  ///< why there are none, as the end of a sentence about the joint
};

/// Gives each of `joints` fixes that keep the skin's volume and form over its range of motion, or where it has no
/// limits, up to 130° each way. With no `joints`, it takes those whose limbs are thicker than a finger.
/// Each region is named after its joint, and replaces one of that name. The figure's method is left as it is.
std::vector<SolvedJoint> solve_fixes(Figure& figure, std::span<const int> joints = {}, Progress progress = {});

/// The share of a vertex's weight that lies on `joint` and on those below it.
[[nodiscard]] float share_below(const Skeleton& skeleton, const Influences& influences, int joint);

/// `grab` takes the skin around a stroke's first point along to its last; `smooth` evens out the skin under all of it.
enum class FixBrush { grab, smooth };

constexpr auto enum_names(FixBrush /*tag*/) {
    return std::array{"grab", "smooth"};
}

/// The skin as it is seen while it is sculpted.
struct FixScene {
    Pose pose;
    MorphWeights morphs;
    Affine world_from_model = Affine::Identity();
};

struct SculptedFix {
    std::string region;
    std::vector<int> joints;
    bool mirrored = false;  ///< false also where it was asked for, and the figure has no other side
};

/// Adds a stroke to the fix at that pose, on top of all others, and sets the method to psd. With no `joints`, the fix
/// depends on those that bend the skin under the brush. A mirrored stroke holds at the mirror image of the pose.
/// Throws Error if the stroke misses the skin, or none of the joints is turned from the bind pose.
SculptedFix sculpt_fix(Figure& figure, const FixScene& seen, FixBrush brush, const BrushStroke& stroke,
                       std::span<const int> joints = {});

}  // namespace toile
