#include "target/comfort.h"

namespace toile::motion {
namespace {

/// `angle` itself up to `free`, and beyond that ever closer to `limit`.
float soft_limit(float angle, float free, float limit) {
    const float excess = std::max(std::abs(angle) - free, 0.0F);
    return angle - std::copysign(excess - (limit - free) * std::tanh(excess / (limit - free)), angle);
}

void ease_wrist(const LimbBuild& build, int side, std::span<Stance> stances) {
    float before = 0;
    for (Stance& stance : stances) {
        Limb& arm = stance.arms[side];
        const Quat forearm = solve_limb(build, arm).lower;
        const Quat wrist = forearm.conjugate() * arm.end;
        float twist = twist_angle(wrist, Vec3::UnitY());
        const Vec3 swing = rotation_vector(wrist * turn(-twist, Vec3::UnitY()));
        // A twist that passes half a turn stays at its limit, and does not jump to the other one.
        if (std::abs(twist - before) > pi && std::abs(twist) > radians(120)) {
            twist -= std::copysign(2 * pi, twist);
        }
        before = twist;
        arm.end = forearm *
                  from_rotation_vector(swing.normalized() * soft_limit(swing.norm(), radians(60), radians(90))) *
                  turn(soft_limit(twist, radians(75), radians(105)), Vec3::UnitY());
    }
}

void follow_foot(const LimbBuild& build, Limb& leg) {
    const float twist = twist_angle(solve_limb(build, leg).lower.conjugate() * leg.end, Vec3::UnitY());
    const float excess = twist - soft_limit(twist, radians(20), radians(35));
    leg.hinge = turn(excess * smoothstep(pi, radians(110), std::abs(twist)), -leg.reach.normalized()) * leg.hinge;
}

}  // namespace

void untwist_limbs(const Physique& physique, std::span<Stance> stances) {
    for (const int side : both_sides) {
        ease_wrist(physique.arms[side], side, stances);
        for (Stance& stance : stances) {
            follow_foot(physique.legs[side], stance.legs[side]);
        }
    }
}

}  // namespace toile::motion
