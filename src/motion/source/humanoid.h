#pragma once

#include <array>
#include <vector>

#include "anatomy.h"
#include "source/joint_tree.h"

namespace toile::motion {

/// Shoulder, elbow and wrist; or hip, knee and ankle. Other joints may lie between them.
struct LimbJoints {
    int upper = -1;
    int middle = -1;
    int end = -1;
};

struct HandJoints {
    int palm = -1;  ///< the joint that the fingers turn with
    /// Each from its knuckle (the thumb from its base) outwards: four points at most, and none for a missing finger.
    std::array<std::vector<int>, finger_count> fingers;
};

/// Which joint of someone else's skeleton is which part of a person.
struct Humanoid {
    int pelvis = -1;         ///< where the legs part
    int chest = -1;          ///< where the arms part
    std::vector<int> spine;  ///< above the pelvis, up to the chest
    std::vector<int> neck;   ///< above the chest, up to the head; empty where there is no head
    int crown = -1;          ///< a point above the head's joint, if there is one
    std::array<LimbJoints, 2> arms;
    std::array<LimbJoints, 2> legs;
    std::array<HandJoints, 2> hands;
    std::array<int, 2> toes{-1, -1};  ///< near the ball of each foot, if there is such a joint
    float leg_length = 0;

    [[nodiscard]] Vec3 hips(const Placements& at) const {
        return (at[legs[0].upper].position + at[legs[1].upper].position) / 2;
    }
    [[nodiscard]] Vec3 shoulders(const Placements& at) const {
        return (at[arms[0].upper].position + at[arms[1].upper].position) / 2;
    }
    [[nodiscard]] Vec3 ankles(const Placements& at) const {
        return (at[legs[0].end].position + at[legs[1].end].position) / 2;
    }
};

/// Goes by names where they are of a known kind, and else by the skeleton's shape. `clip` comes from `with_tips`.
/// Throws Error where there is no pair of legs or of arms.
[[nodiscard]] Humanoid find_humanoid(const Clip& clip);

[[nodiscard]] HandJoints find_fingers(const JointTree& tree, int wrist);

}  // namespace toile::motion
