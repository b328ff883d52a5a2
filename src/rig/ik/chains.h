#pragma once

#include "ik/linkage.h"
#include "toile/rig/ik.h"

namespace toile::ik {

/// The joints that move to meet a goal, or their links. Each list has the topmost first.
struct Chain {
    std::vector<int> branch;            ///< those that the goal has to itself, such as an arm or a tail
    std::vector<int> trunk;             ///< the others
    const PlannedLimb* limb = nullptr;  ///< where the branch is one
    bool whole = false;                 ///< whether the hips may slide
};

[[nodiscard]] Chain chain_of(const Skeleton& skeleton, const BodyPlan& plan, const IkGoal& goal);

/// Whether turning the joint moves a whole limb.
[[nodiscard]] bool carries_limb(const Skeleton& skeleton, const BodyPlan& plan, int joint);

/// `between` is a joint that only twists a limb or ties a leg to the hips, and is passed over.
enum class Role { other, between, hips, spine, neck, girdle, upper, middle, end };

/// What a link does in the body, and how unwillingly each of its freedoms gives; a shoulder's swing has 1.
struct Temper {
    Role role = Role::other;
    std::array<double, 6> stiffness{};
};

/// One for each link. Also gives stops to the joints that have no limits.
[[nodiscard]] std::vector<Temper> temper(const Skeleton& skeleton, const BodyPlan& plan, Linkage& linkage);

}  // namespace toile::ik
