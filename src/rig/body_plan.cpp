#include "toile/rig/body_plan.h"

namespace toile {

Vec3 BodyPlan::in_joint(int joint, const Vec3& direction) const {
    return (rest[joint].linear().transpose() * direction).normalized();
}

const PlannedLimb* BodyPlan::limb_of(const Skeleton& skeleton, int joint) const {
    const auto found =
        std::ranges::find_if(limbs, [&](const PlannedLimb& limb) { return hangs_from(skeleton, joint, limb.upper); });
    return found == limbs.end() ? nullptr : &*found;
}

bool hangs_from(const Skeleton& skeleton, int joint, int ancestor) {
    while (joint > ancestor) {
        joint = skeleton.joints[joint].parent;
    }
    return joint >= 0 && joint == ancestor;
}

}  // namespace toile
