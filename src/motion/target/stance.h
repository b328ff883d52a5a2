#pragma once

#include <span>

#include "target/physique.h"

namespace toile::motion {

/// An arm or leg, given by where it ends: its two bones follow from that, so the middle joint is always a true hinge.
struct Limb {
    Vec3 reach = Vec3::Zero();   ///< from shoulder to wrist, or from hip to ankle
    Vec3 hinge = Vec3::UnitX();  ///< roughly the axis of the middle joint; +X at rest
    Quat end = Quat::Identity();
};

/// A body at one moment, in the world's axes. Rotations count from the H-Anim rest pose.
struct Stance {
    Vec3 hips = Vec3::Zero();
    Quat pelvis = Quat::Identity();
    std::array<Quat, Physique::max_vertebrae> spine;
    std::array<Quat, 2> clavicles{Quat::Identity(), Quat::Identity()};  ///< in the chest's axes
    std::array<Limb, 2> arms;
    std::array<Limb, 2> legs;
    std::array<float, 2> toe_clearances{};  ///< how far above the floor the toes bend up to stay
};

/// How the body is turned at one height: 0 is at the hips, 1 at the shoulders and 2 at the head.
struct SpineKnot {
    float height = 0;
    Quat rotation;
};

/// Turns the pelvis as the first knot, and spreads the bend between knots evenly over the vertebrae there.
void bend_spine(const Physique& physique, std::span<const SpineKnot> knots, Stance& stance);

/// The turn of a collar bone whose arm is `lift` radians from hanging: it sags under the arm, and rises with it.
[[nodiscard]] Quat easy_clavicle(int side, float lift);

/// Where the joints of the trunk are.
struct TrunkPlaces {
    std::array<Vec3, Physique::max_vertebrae> spine;
    std::array<Vec3, 2> shoulders;
};

[[nodiscard]] TrunkPlaces place_trunk(const Physique& physique, const Stance& stance);
[[nodiscard]] Vec3 hip_of(const Physique& physique, const Stance& stance, int side);

[[nodiscard]] inline Vec3 ankle_of(const Physique& physique, const Stance& stance, int side) {
    return hip_of(physique, stance, side) + stance.legs[side].reach;
}

/// The rotations of a limb's two bones, each taking -Y along its bone.
struct LimbBones {
    Quat upper;
    Quat lower;
    Vec3 middle;  ///< from the upper joint
};

/// Two-bone inverse kinematics. A limb that cannot reach points straight at its goal.
[[nodiscard]] LimbBones solve_limb(const LimbBuild& build, const Limb& limb);

/// How high the lowest point of a foot is, when its toes bend as far as they can.
[[nodiscard]] float sole_height(const FootBuild& foot, const Vec3& ankle, const Quat& rotation);

/// How far the toes bend up to stay out of the floor.
[[nodiscard]] float toe_bend(const FootBuild& foot, const Vec3& ankle, const Quat& rotation);

/// The point, from the ankle, that stays put while a foot stands on its forefoot: the ball, or at last the toes' tips.
[[nodiscard]] Vec3 front_pivot(const FootBuild& foot, const Quat& rotation);

}  // namespace toile::motion
