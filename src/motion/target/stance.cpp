#include "target/stance.h"

namespace toile::motion {
namespace {

/// Positive with the heel raised; near pi on someone lying face down with pointed feet.
float pitch_of(const Quat& foot) {
    return std::atan2(-(foot * Vec3::UnitZ()).y(), (foot * Vec3::UnitY()).y());
}

/// Past upright a foot rests on the backs of its toes, which then lie straight.
float greatest_toe_bend(float pitch) {
    return radians(65) * smoothstep(radians(130), radians(85), pitch);
}

/// Of the skin under the ball of the foot, which is taken as a roller.
float ball_height(const FootBuild& foot, const Vec3& ankle, const Quat& rotation) {
    return (ankle + rotation * foot.ball).y() - foot.toes.at.y() -
           foot.half_width * std::abs((rotation * Vec3::UnitX()).y());
}

}  // namespace

void bend_spine(const Physique& physique, std::span<const SpineKnot> knots, Stance& stance) {
    stance.pelvis = knots.front().rotation;
    std::size_t next = 0;
    for (std::size_t k = 0; k < physique.spine.size(); ++k) {
        const float height = physique.spine[k].height;
        while (next < knots.size() && knots[next].height <= height) {
            ++next;
        }
        if (next == 0 || next == knots.size()) {
            stance.spine[k] = next == 0 ? knots.front().rotation : knots.back().rotation;
        } else {
            const SpineKnot& below = knots[next - 1];
            const float share = (height - below.height) / (knots[next].height - below.height);
            stance.spine[k] = blend(below.rotation, knots[next].rotation, share);
        }
    }
    // The arms hang from the chest, so it turns as the actor's does, however few vertebrae there are below it.
    for (const SpineKnot& knot : knots) {
        if (knot.height == 1 && physique.chest > 0) {
            stance.spine[physique.chest] = knot.rotation;
            break;
        }
    }
}

Quat easy_clavicle(int side, float lift) {
    const float rise =
        radians(28) * smoothstep(radians(50), radians(175), lift) - radians(5) * smoothstep(radians(60), 0, lift);
    return turn(outwards(side) * rise, Vec3::UnitZ());
}

TrunkPlaces place_trunk(const Physique& physique, const Stance& stance) {
    TrunkPlaces places;
    const std::vector<Vertebra>& spine = physique.spine;
    places.spine[0] = stance.hips + stance.pelvis * (spine[0].joint.at - physique.hips);
    for (std::size_t k = 1; k < spine.size(); ++k) {
        places.spine[k] = places.spine[k - 1] + stance.spine[k - 1] * (spine[k].joint.at - spine[k - 1].joint.at);
    }
    for (const int side : both_sides) {
        const Vec3& clavicle = physique.clavicles[side].at;
        const Vec3 shoulder = clavicle + stance.clavicles[side] * (physique.arms[side].upper.at - clavicle);
        places.shoulders[side] =
            places.spine[physique.chest] + stance.spine[physique.chest] * (shoulder - spine[physique.chest].joint.at);
    }
    return places;
}

Vec3 hip_of(const Physique& physique, const Stance& stance, int side) {
    return stance.hips + stance.pelvis * (physique.legs[side].upper.at - physique.hips);
}

LimbBones solve_limb(const LimbBuild& build, const Limb& limb) {
    const float a = build.upper_length;
    const float b = build.lower_length;
    const float bend = std::acos(std::clamp((limb.reach.squaredNorm() - a * a - b * b) / (2 * a * b), -0.95F, 1.0F));
    const float lean = std::atan2(b * std::sin(bend), a + b * std::cos(bend));
    const Quat upper = facing(-limb.reach, limb.hinge) * turn(-build.bend_sign * lean, Vec3::UnitX());
    return {upper, upper * turn(build.bend_sign * bend, Vec3::UnitX()), upper * Vec3(0, -a, 0)};
}

float sole_height(const FootBuild& foot, const Vec3& ankle, const Quat& rotation) {
    const float pitch = pitch_of(rotation);
    const float toe_slope = std::max(pitch - greatest_toe_bend(pitch), 0.0F);
    float height = ball_height(foot, ankle, rotation) - foot.toe_length * std::sin(toe_slope);
    const Vec3 up = rotation.conjugate() * Vec3::UnitY();
    for (const Vec3& point : foot.heel_hull) {
        height = std::min(height, ankle.y() + up.dot(point));
    }
    return height;
}

float toe_bend(const FootBuild& foot, const Vec3& ankle, const Quat& rotation) {
    const float pitch = pitch_of(rotation);
    // Toes straighten more slowly than the room under them would allow, or they would snap as the foot lifts.
    const float room = std::clamp(ball_height(foot, ankle, rotation) / foot.toe_length, 0.0F, 2.0F);
    return std::clamp(pitch - 0.9F * room, 0.0F, greatest_toe_bend(pitch));
}

Vec3 front_pivot(const FootBuild& foot, const Quat& rotation) {
    const float pitch = pitch_of(rotation);
    const float bend = greatest_toe_bend(pitch);
    return pitch <= bend ? foot.ball : foot.ball + turn(-bend, Vec3::UnitX()) * Vec3(0, 0, foot.toe_length);
}

}  // namespace toile::motion
