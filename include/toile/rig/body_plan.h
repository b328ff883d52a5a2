#pragma once

#include <array>
#include <vector>

#include "toile/rig/skeleton.h"

namespace toile {

/// An arm or a leg. Directions are of unit length, in the figure's frame at rest.
struct PlannedLimb {
    int upper = -1;  ///< a shoulder or a hip; joints that only twist may lie between these three
    int middle = -1;
    int end = -1;
    int toe = -1;         ///< the ball of a foot, if there is such a joint
    bool stands = false;  ///< whether it is a leg
    Vec3 hinge;           ///< a turn about it bends the middle joint
    Vec3 ease;            ///< from the upper joint into the middle of what the limb can reach
    Vec3 outwards;

    std::array<std::vector<int>, 5> fingers;  ///< from the thumb, each from its knuckle; empty where there is none
    std::array<Vec3, 5> curls;                ///< a turn about it closes that finger
    Site fingertip;                           ///< of the index finger, or else the far end of the hand or foot
    Vec3 pointing;                            ///< where that points, in the frame of its joint
};

/// Which joint of a skeleton does what. `body_plan` in motion/find_body_plan.h makes one for any skeleton.
struct BodyPlan {
    std::vector<Affine> rest;  ///< `model_from_joint` at rest
    std::vector<PlannedLimb> limbs;
    int hips = 0;  ///< it carries the rest about
    int chest = -1;
    int head = -1;
    std::vector<int> eyes;
    Site gaze;  ///< between the eyes, on the head
    Vec3 forward = Vec3::UnitZ();
    float size = 1;        ///< 1 for a human adult
    bool upright = false;  ///< whether the chest is above the hips

    [[nodiscard]] Vec3 left() const { return Vec3::UnitY().cross(forward); }
    /// A direction of the figure at rest, in a joint's own frame.
    [[nodiscard]] Vec3 in_joint(int joint, const Vec3& direction) const;
    /// The limb that a joint is part of, fingers and toes included. Null if there is none.
    [[nodiscard]] const PlannedLimb* limb_of(const Skeleton& skeleton, int joint) const;
};

/// Whether `joint` is `ancestor` or lies below it.
[[nodiscard]] bool hangs_from(const Skeleton& skeleton, int joint, int ancestor);

}  // namespace toile
