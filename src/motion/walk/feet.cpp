#include "walk/gait.h"

namespace toile::motion {
namespace {

constexpr float heel_rise_time = 0.55F;
constexpr float foot_fall_time = 0.22F;

/// A piece of a leg.
struct LegBall {
    Vec3 centre;
    float radius;
    float lever;  ///< how far it moves when the ankle moves by 1
};

std::vector<LegBall> leg_balls(const Physique& physique, const Stance& stance, int side) {
    const FootBuild& foot = physique.feet[side];
    const Limb& leg = stance.legs[side];
    const Vec3 ankle = ankle_of(physique, stance, side);
    const Vec3 knee = hip_of(physique, stance, side) + solve_limb(physique.legs[side], leg).middle;
    const Vec3 heel(0, foot.ball.y(), foot.heel.z());
    const Vec3 toes = foot.ball + Vec3(0, 0, 0.5F * foot.toe_length);
    const float radius = physique.legs[side].middle_radius;
    std::vector<LegBall> balls;
    for (const float share : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
        balls.push_back({ankle + leg.end * (heel + (toes - heel) * share), 1.45F * foot.half_width, 1});
        balls.push_back(
            {ankle + (knee - ankle) * share, radius * std::min(0.75F + 0.6F * share, 1.05F), 1 - share / 2});
    }
    return balls;
}

/// The share of its detour that a foot has made, as `t` goes from 0 to 1.
float outward_arc(float t) {
    return smoothstep(0, 0.4F, t) * smoothstep(1, 0.6F, t);
}

}  // namespace

/// The foot that landed at `step`, rocking over its heel, then flat, then rising on its ball.
Gait::FootPlace Gait::planted(int step, float time) const {
    const int side = bout_.side_of(step);
    const FootBuild& build = physique_.feet[side];
    const float since = time - static_cast<float>(step);
    const float falling = std::clamp(1 - since / foot_fall_time, 0.0F, 1.0F);
    const float rising = std::max(1 + (since - 2 + swing_time_) / heel_rise_time, 0.0F);
    // A sore foot is kept flat, and one with no toes cannot rise as far.
    const float roll = 1 - 0.6F * std::max(outwards(side) * style_.limp, 0.0F);
    const float strike = step > 0 ? radians(17) * std::min(effort(step), 1.0F) : 0.0F;
    const float push = step + 2 <= bout_.last() ? radians(14 + 42 * std::min(effort(step + 1), 1.0F)) : 0.0F;
    const float pitch =
        roll * ((build.toes.index < 0 ? 0.7F : 1.0F) * push * std::pow(rising, 2.4F) - strike * falling * falling);

    const Bearing& print = bout_.at(step).foot;
    const Vec3 pivot = pitch < 0 ? build.heel : build.ball;
    FootPlace place{place_of(print) + heading_of(print) * pivot, print.y(), pitch};
    place.ankle -= place.rotation() * pivot;
    place.ankle.y() -= sole_height(build, place.ankle, place.rotation());
    return place;
}

/// The foot on its way to `step`. It leaves and meets the floor at the rates that it has there.
Gait::FootPlace Gait::swinging(int step, float time) const {
    constexpr float instant = 0.01F;
    const float per_swing = swing_time_ / instant;
    const int side = bout_.side_of(step);
    const FootBuild& build = physique_.feet[side];
    const auto landing = static_cast<float>(step);
    const float leaving = landing - swing_time_;
    const FootPlace from = planted(step - 2, leaving);
    const FootPlace earlier = planted(step - 2, leaving - instant);
    const FootPlace to = planted(step, landing);
    const FootPlace later = planted(step, landing + instant);
    const float t = (time - leaving) / swing_time_;

    FootPlace place{from.ankle + hermite<Vec3>(Vec3::Zero(), (from.ankle - earlier.ankle) * per_swing,
                                               to.ankle - from.ankle, (later.ankle - to.ankle) * per_swing, t),
                    std::lerp(from.heading, to.heading, smoothstep(0.04F, 0.92F, t)),
                    hermite(from.pitch, 0.45F * (from.pitch - earlier.pitch) * per_swing, to.pitch, 0.0F, t)};
    const Bearing between = (bout_.at(step - 2).body + bout_.at(step).body) / 2;
    place.ankle += heading_of(between) * Vec3(outwards(side) * detours_[step] * outward_arc(t), 0, 0);
    // The ball goes straight up off its mark, and the heel comes straight down on its own.
    const auto hold = [&](const FootPlace& end, const Vec3& pivot, float share) {
        place.ankle += share * place_of((end.ankle - place.ankle) + end.rotation() * pivot - place.rotation() * pivot);
    };
    hold(from, build.ball, smoothstep(0.13F, 0, t));
    hold(to, build.heel, smoothstep(0.9F, 1, t));

    // The sole skims the floor in mid swing, with the knee bent most before that.
    const float arc = std::sin(pi * t);
    const float size = physique_.size();
    const float lift =
        size * arc * arc * (0.02F * (1 - t) + 0.11F * style_.foot_lift * (1 + std::min(effort(step), 1.0F)));
    const float height = sole_height(build, place.ankle, place.rotation());
    const float lowest = 0.016F * size * std::tanh(2.5F * arc);
    place.ankle.y() += std::hypot(std::max(height, 0.0F), lowest) - height + lift;
    place.clearance = lowest;
    return place;
}

Gait::FootPlace Gait::foot(int side, float time) const {
    int step = std::clamp(static_cast<int>(std::floor(time + swing_time_)), 0, bout_.last());
    step -= bout_.side_of(step) == side ? 0 : 1;
    return step > 0 && time < static_cast<float>(step) ? swinging(step, time) : planted(step, time);
}

/// How far out a step must swing so as not to brush the leg that stands.
float Gait::detour(int step) const {
    const int side = bout_.side_of(step);
    const Vec3 out = heading_of((bout_.at(step - 2).body + bout_.at(step).body) / 2) * Vec3(outwards(side), 0, 0);
    float most = 0;
    for (int sample = 2; sample <= 10; ++sample) {
        const float t = static_cast<float>(sample) / 12;
        const Stance now = stance(static_cast<float>(step) - (1 - t) * swing_time_);
        const std::vector<LegBall> standing = leg_balls(physique_, now, 1 - side);
        for (const LegBall& ball : leg_balls(physique_, now, side)) {
            for (const LegBall& other : standing) {
                const Vec3 apart = ball.centre - other.centre;
                const float reach = ball.radius + other.radius;
                if (const float beside = reach * reach - across(apart, out).squaredNorm(); beside > 0) {
                    most = std::max(most, (std::sqrt(beside) - apart.dot(out)) / (ball.lever * outward_arc(t)));
                }
            }
        }
    }
    return std::min(most, 0.16F * physique_.size());
}

}  // namespace toile::motion
