#pragma once

#include <memory>

#include "toile/rig/body_plan.h"

namespace toile {

/// Finds limbs, hips and head by their names or by the skeleton's shape. A tail or a snake has no limbs, and a
/// creature may have any number of legs. Only the first call for a skeleton takes time. It must have a joint.
[[nodiscard]] std::shared_ptr<const BodyPlan> body_plan(const std::shared_ptr<const Skeleton>& skeleton);

}  // namespace toile
