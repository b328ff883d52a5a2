#include "walk/gait.h"

namespace toile::motion {
namespace {

Quat lean(float yaw, float pitch, float roll) {
    return turn(radians(yaw), Vec3::UnitY()) * turn(radians(pitch), Vec3::UnitX()) * turn(radians(roll), Vec3::UnitZ());
}

/// +1 at odd times and -1 at even ones.
float alternating(float time) {
    return -std::cos(pi * time);
}

}  // namespace

Gait::Gait(const Physique& physique, const WalkStyle& style, Bout bout)
    : physique_(physique),
      style_(style),
      bout_(std::move(bout)),
      mirror_(-outwards(bout_.lead)),
      slowness_(smoothstep(1.15F, 2.2F, bout_.step_seconds / easy_pace(physique).seconds)),
      // A foot swings for 40% of its stride, and for less when there is time to lose one's balance.
      swing_time_(0.8F - 0.22F * slowness_),
      detours_(bout_.last() + 1) {
    for (int step = 1; step <= bout_.last(); ++step) {
        detours_[step] = detour(step);
    }
}

/// How far a step lands ahead of the other foot, where 1 is an easy step.
float Gait::effort(int step) const {
    return place_of(bout_.at(step).body - bout_.at(step - 1).body).norm() / easy_pace(physique_).step;
}

float Gait::vigour(float time) const {
    const int step = static_cast<int>(std::floor(time));
    return std::lerp(effort(step), effort(step + 1), smoothstep(0, 1, time - static_cast<float>(step)));
}

/// 1 from the first foot's lift to the last one's fall. The weight shifts as much for short steps as for long.
float Gait::stepping(float time) const {
    const auto last = static_cast<float>(bout_.last());
    return last == 0 ? 0 : smoothstep(-0.35F, 0.45F, time) * smoothstep(last + 0.6F, last - 0.4F, time);
}

/// +1 over the left foot, -1 over the right.
float Gait::weight(float time) const {
    return mirror_ * stepping(time) * std::sin(pi * (time - 0.08F));
}

float Gait::dip(float time) const {
    const float strength = vigour(time);
    return 0.033F * physique_.size() * strength * strength * (1 + std::cos(2 * pi * (time - 0.04F))) / 2;
}

float Gait::uneven(float time) const {
    return time - 0.1F * mirror_ * style_.limp * stepping(time) * std::cos(pi * (time - 0.1F));
}

float Gait::sag(float time) const {
    const float sore = std::max(style_.limp * weight(time), 0.0F);
    return std::max(style_.bounce - 1, 0.0F) * dip(time) +
           physique_.size() * (0.15F * style_.crouch + 0.025F * sore * sore);
}

/// The hips pass midway between the feet just after each heel strikes.
Bearing Gait::travel(float time) const {
    const auto middle = [&](int step) -> Bearing { return (bout_.at(step - 1).body + bout_.at(step).body) / 2; };
    const auto rate = [&](int step) {
        return step <= 0 || step >= bout_.last() ? Bearing::Zero()
                                                 : Bearing(0.53F * (middle(step + 1) - middle(step - 1)));
    };
    // The body starts to fall forward before a foot lifts, and glides on after the last has landed.
    const auto last = static_cast<float>(bout_.last());
    const float phase = time + 0.06F + 0.25F * smoothstep(1, -0.5F, time) - 0.2F * smoothstep(last - 1, last, time);
    const int step = static_cast<int>(std::floor(phase));
    return middle(step) + hermite<Bearing>(Bearing::Zero(), rate(step), middle(step + 1) - middle(step), rate(step + 1),
                                           phase - static_cast<float>(step));
}

/// How far the body leans to its left, into a curve.
float Gait::bank(float time) const {
    const Bearing now = travel(time);
    const Vec3 change = place_of((travel(time + 1) - now) - (now - travel(time - 1)));
    const float sideways = change.dot(heading_of(now) * Vec3::UnitX()) / (bout_.step_seconds * bout_.step_seconds);
    return 0.1F * std::tanh(sideways / 9.81F / 0.16F) * stepping(time);
}

void Gait::carry_trunk(float time, Stance& stance) const {
    const Bearing bearing = travel(time);
    const float size = physique_.size();
    const float strength = vigour(time);
    const float over = weight(time);
    const float banked = bank(time);
    // +1 as the right heel strikes, -1 as the left does.
    const auto stride = [&](float delay) { return mirror_ * strength * alternating(time - delay); };
    // The eyes go into a turn first, then the shoulders, and then the hips.
    const auto ahead = [&](float steps, float most) {
        const float coming = degrees(travel(time + steps).y() - bearing.y());
        return most * std::tanh(coming / most) * smoothstep(sets_off, 0.4F, time);
    };
    const float bow = degrees(style_.lean) * stepping(time) + 14 * style_.crouch;
    const float round = style_.slouch * (style_.slouch > 0 ? 15.0F : 7.0F);
    const float lurch = -9 * style_.limp * std::max(over * std::copysign(1.0F, style_.limp), 0.0F) * std::abs(over);

    const float sway = (0.2F * standing_track(physique_) + 0.008F * size) * (0.5F + 0.5F * style_.hip_sway) +
                       size * (0.02F * slowness_ + 0.022F * (style_.width - 1));
    const Vec3 shift(sway * over + 0.45F * size * banked, -std::min(style_.bounce, 1.0F) * dip(time),
                     -0.14F * size * radians(bow));
    stance.hips = place_of(bearing) + heading_of(bearing) * (physique_.hips + shift);

    const Quat whole = heading_of(bearing) * turn(-banked, Vec3::UnitZ());
    const float hip_drop = mirror_ * strength * std::sin(pi * (time + 0.2F));
    const Quat pelvis = whole * lean(5 * std::sqrt(style_.hip_sway) * stride(0),
                                     1.5F * strength + 0.65F * bow - 0.3F * round, 3 * style_.hip_sway * hip_drop);
    const Quat chest = whole * lean(ahead(0.4F, 16) - 1.75F * (1 + style_.arm_swing) * stride(0.05F),
                                    3 * strength + bow + round, lurch - over);
    const Quat head = heading_of(bearing) *
                      lean(ahead(1.3F, 50) - 0.5F * stride(0.1F), strength + 0.25F * bow + 0.9F * round, 0.3F * lurch);
    const std::array knots{SpineKnot{0.1F, pelvis}, SpineKnot{0.8F, chest}, SpineKnot{1, chest},
                           SpineKnot{1.5F, blend(chest, head, 0.5F) * lean(0, 0.8F * round, 0)}, SpineKnot{2, head}};
    bend_spine(physique_, knots, stance);

    // The arms hang by their weight, however the back is bent.
    const Quat upright = chest * lean(0, -bow - round, -0.7F * lurch);
    for (const int side : both_sides) {
        stance.clavicles[side] = lean(-outwards(side) * 0.8F * round, 0, 0) * easy_clavicle(side, 0);
        stance.arms[side] = arm(side, upright, time);
    }
}

Limb Gait::arm(int side, const Quat& chest, float time) const {
    const LimbBuild& build = physique_.arms[side];
    const float out = outwards(side);
    const float strength = vigour(time);
    // +1 with the arm forward. The forearm trails it.
    const auto swing = [&](float delay) { return out * mirror_ * strength * alternating(time - delay); };
    const float late_swing = std::min(style_.arm_swing, 1.5F) * swing(0.17F);
    const float bend = style_.arm_bend * stepping(time);
    const Quat upper =
        chest * turn(radians(3 + 2 * strength + 10 * bend - 17 * style_.arm_swing * swing(0.05F)), Vec3::UnitX()) *
        turn(out * radians(6 + 4 * bend), Vec3::UnitZ()) * turn(-out * radians(12), Vec3::UnitY());
    const Quat lower = upper * turn(-radians(14 + 10 * strength + 66 * bend + 11 * late_swing), Vec3::UnitX());
    return {upper * Vec3(0, -build.upper_length, 0) + lower * Vec3(0, -build.lower_length, 0), upper * Vec3::UnitX(),
            lower * turn(-out * radians(8), Vec3::UnitY()) * turn(radians(4 - 4 * late_swing), Vec3::UnitX())};
}

Stance Gait::stance(float time) const {
    Stance stance;
    carry_trunk(time, stance);
    for (const int side : both_sides) {
        const FootPlace place = foot(side, time);
        stance.legs[side] = {place.ankle - hip_of(physique_, stance, side),
                             blend(turn(place.heading, Vec3::UnitY()), stance.pelvis, 0.4F) * Vec3::UnitX(),
                             place.rotation()};
        stance.toe_clearances[side] = place.clearance;
    }
    return stance;
}

}  // namespace toile::motion
