#include "toile/motion/walk.h"

#include <fmt/format.h>

#include "target/clearance.h"
#include "target/clip_builder.h"
#include "target/footing.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using namespace motion;

constexpr double frame_time = 1.0 / 60;

// Time is counted in steps: the heel of step k strikes at time k, from 1 on. A foot swings for 40% of its stride.
constexpr float swing_time = 0.8F;
constexpr float heel_rise_time = 0.55F;
constexpr float foot_fall_time = 0.22F;
constexpr float start_time = -0.8F;
constexpr float settling_time = 1.2F;

constexpr float toe_out = radians(5);

/// A cubic from `a` to `b`, with the given rates of change, as `t` goes from 0 to 1.
template <class T>
T hermite(const T& a, const T& a_rate, const T& b, const T& b_rate, float t) {
    const float s = 1 - t;
    return a * (s * s * (1 + 2 * t)) + a_rate * (t * s * s) + b * (t * t * (1 + 2 * s)) - b_rate * (t * t * s);
}

struct FootPlace {
    Vec3 ankle;
    float pitch = 0;  ///< positive with the heel raised
};

/// Where a body is at each moment of a walk. The right foot takes the odd steps, and the last step closes the feet.
class Gait {
public:
    Gait(const Physique& physique, float distance) : physique_(physique) {
        // The first and last steps are shorter than those between.
        constexpr float short_step = 0.8F;
        const int count = std::max(static_cast<int>(std::ceil(distance / easy_step() + 0.15F)), 1);
        const float step = distance / (static_cast<float>(count) - (1 - short_step) * (count > 1 ? 2.0F : 1.0F));
        for (int k = 0; k < count; ++k) {
            footfalls_.push_back(std::max(step * (static_cast<float>(k - 1) + short_step), 0.0F));
        }
        footfalls_.insert(footfalls_.end(), 2, distance);
    }

    /// So many steps of one length.
    Gait(const Physique& physique, float step, int count) : physique_(physique) {
        for (int k = 0; k < count; ++k) {
            footfalls_.push_back(step * static_cast<float>(k));
        }
    }

    [[nodiscard]] float easy_step() const { return 0.76F * physique_.leg_length(); }
    /// Legs swing like pendulums, so short ones step faster.
    [[nodiscard]] float step_seconds() const { return 0.55F * std::sqrt(physique_.size()); }
    [[nodiscard]] float end_time() const { return static_cast<float>(last_step()) + settling_time; }

    /// The hips may be a little higher than the legs reach.
    [[nodiscard]] Stance stance(float time) const {
        const std::array feet{foot(0, time), foot(1, time)};
        const float vigour = this->vigour(time);
        // +1 as the right heel strikes, -1 as the left does.
        const auto stride = [&](float delay) { return -vigour * std::cos(pi * (time - delay)); };
        // +1 over the left foot, -1 over the right.
        const float weight = stepping(time) * std::sin(pi * (time - 0.08F));

        Stance stance;
        const float dip = 0.033F * physique_.size() * vigour * vigour * (1 + std::cos(2 * pi * (time - 0.04F))) / 2;
        const float sway = 0.2F * track(0) + 0.008F * physique_.size();
        stance.hips = physique_.hips + Vec3(sway * weight, -dip, travel(time));
        const auto lean = [](float yaw, float pitch, float roll) {
            return turn(radians(yaw), Vec3::UnitY()) * turn(radians(pitch), Vec3::UnitX()) *
                   turn(radians(roll), Vec3::UnitZ());
        };
        const float hip_drop = vigour * std::sin(pi * (time + 0.2F));
        const Quat chest = lean(-3.5F * stride(0.05F), 3 * vigour, -1.0F * weight);
        const std::array knots{SpineKnot{0.1F, lean(5 * stride(0), 1.5F * vigour, 3 * hip_drop)},
                               SpineKnot{0.8F, chest}, SpineKnot{1, chest},
                               SpineKnot{2, lean(-0.5F * stride(0.1F), vigour, 0)}};
        bend_spine(physique_, knots, stance);
        for (const int side : both_sides) {
            const Quat heading = turn(outwards(side) * toe_out, Vec3::UnitY());
            stance.legs[side] = {feet[side].ankle - hip_of(physique_, stance, side),
                                 blend(heading, stance.pelvis, 0.4F) * Vec3::UnitX(),
                                 foot_rotation(side, feet[side].pitch)};
            stance.clavicles[side] = easy_clavicle(side, 0);
            stance.arms[side] =
                arm(side, chest, outwards(side) * stride(0.05F), outwards(side) * stride(0.17F), vigour);
        }
        return stance;
    }

private:
    [[nodiscard]] int last_step() const { return static_cast<int>(footfalls_.size()) - 1; }
    [[nodiscard]] float footfall(int step) const { return footfalls_[std::clamp(step, 0, last_step())]; }

    /// How far step `step` lands ahead of the other foot, where 1 is an easy step.
    [[nodiscard]] float effort(int step) const { return (footfall(step) - footfall(step - 1)) / easy_step(); }

    [[nodiscard]] float vigour(float time) const {
        const int step = static_cast<int>(std::floor(time));
        return std::lerp(effort(step), effort(step + 1), smoothstep(0, 1, time - static_cast<float>(step)));
    }

    /// 1 from the first foot's lift to the last one's fall. The weight shifts as much for short steps as for long.
    [[nodiscard]] float stepping(float time) const {
        const auto last = static_cast<float>(last_step());
        return smoothstep(-0.35F, 0.45F, time) * smoothstep(last + 0.6F, last - 0.4F, time);
    }

    /// The hips pass midway between the feet just after each heel strikes.
    [[nodiscard]] float travel(float time) const {
        const auto middle = [&](int step) { return (footfall(step - 1) + footfall(step)) / 2; };
        const auto rate = [&](int step) {
            return step <= 0 || step >= last_step() ? 0.0F : 0.53F * (middle(step + 1) - middle(step - 1));
        };
        // The body starts to fall forward before a foot lifts, and glides on after the last has landed.
        const auto last = static_cast<float>(last_step());
        const float phase = time + 0.06F + 0.25F * smoothstep(1, -0.5F, time) - 0.2F * smoothstep(last - 1, last, time);
        const int step = static_cast<int>(std::floor(phase));
        return hermite(middle(step), rate(step), middle(step + 1), rate(step + 1), phase - static_cast<float>(step));
    }

    /// How far from the midline a foot lands. People walk on a narrower track than they stand on.
    [[nodiscard]] float track(int step) const {
        const float standing = (physique_.legs[0].end.at - physique_.legs[1].end.at).x() / 2;
        const float narrowing = std::max(standing - 0.065F * physique_.size() - physique_.thigh_spread, 0.0F);
        const bool is_walking = step > 0 && step < last_step() - 1;
        return standing + 0.7F * physique_.thigh_spread - (is_walking ? narrowing : 0.0F);
    }

    static Quat foot_rotation(int side, float pitch) {
        return turn(outwards(side) * toe_out, Vec3::UnitY()) * turn(pitch, Vec3::UnitX());
    }

    /// The foot that landed at `step`, rocking over its heel, then flat, then rising on its ball.
    [[nodiscard]] FootPlace planted(int side, int step, float time) const {
        const float since = time - static_cast<float>(step);
        const float falling = std::clamp(1 - since / foot_fall_time, 0.0F, 1.0F);
        const float rising = std::max(1 + (since - 2 + swing_time) / heel_rise_time, 0.0F);
        const float strike = step > 0 ? radians(17) * std::min(effort(step), 1.0F) : 0.0F;
        const float push = step + 2 <= last_step() ? radians(14 + 42 * std::min(effort(step + 1), 1.0F)) : 0.0F;
        const float pitch = push * std::pow(rising, 2.4F) - strike * falling * falling;

        const FootBuild& build = physique_.feet[side];
        const Quat rotation = foot_rotation(side, pitch);
        const Vec3 pivot = pitch < 0 ? build.heel : build.ball;
        const Vec3 flat(outwards(side) * track(step), 0, physique_.legs[side].end.at.z() + footfall(step));
        Vec3 ankle = flat + foot_rotation(side, 0) * pivot - rotation * pivot;
        ankle.y() -= sole_height(build, ankle, rotation);
        return {ankle, pitch};
    }

    /// The foot on its way to `step`. It leaves and meets the floor at the rates that it has there.
    [[nodiscard]] FootPlace swinging(int side, int step, float time) const {
        constexpr float instant = 0.01F;
        constexpr float per_swing = swing_time / instant;
        const auto landing = static_cast<float>(step);
        const float leaving = landing - swing_time;
        const FootPlace from = planted(side, step - 2, leaving);
        const FootPlace earlier = planted(side, step - 2, leaving - instant);
        const FootPlace to = planted(side, step, landing);
        const FootPlace later = planted(side, step, landing + instant);
        const float t = (time - leaving) / swing_time;

        FootPlace place{hermite<Vec3>(from.ankle, (from.ankle - earlier.ankle) * per_swing, to.ankle,
                                      (later.ankle - to.ankle) * per_swing, t),
                        hermite(from.pitch, 0.45F * (from.pitch - earlier.pitch) * per_swing, to.pitch, 0.0F, t)};
        // The sole skims the floor in mid swing, with the knee bent most before that.
        const float arc = std::sin(pi * t);
        const float skim = 0.02F * physique_.size() * arc * arc;
        const float height = sole_height(physique_.feet[side], place.ankle, foot_rotation(side, place.pitch));
        const float lowest = 0.016F * physique_.size() * std::tanh(2.5F * arc);
        place.ankle.y() += std::hypot(std::max(height, 0.0F), lowest) - height + skim * (1 - t);
        return place;
    }

    [[nodiscard]] FootPlace foot(int side, float time) const {
        int step = std::clamp(static_cast<int>(std::floor(time + swing_time)), 0, last_step());
        step -= (step + side) % 2;
        return step > 0 && time < static_cast<float>(step) ? swinging(side, step, time) : planted(side, step, time);
    }

    /// `swing` is +1 with the arm forward. The forearm trails it, by way of `late_swing`.
    [[nodiscard]] Limb arm(int side, const Quat& chest, float swing, float late_swing, float vigour) const {
        const LimbBuild& build = physique_.arms[side];
        const float out = outwards(side);
        const Quat upper = chest * turn(radians(3 + 2 * vigour - 17 * swing), Vec3::UnitX()) *
                           turn(out * radians(6), Vec3::UnitZ()) * turn(-out * radians(12), Vec3::UnitY());
        const Quat lower = upper * turn(-radians(14 + 10 * vigour + 11 * late_swing), Vec3::UnitX());
        return {upper * Vec3(0, -build.upper_length, 0) + lower * Vec3(0, -build.lower_length, 0),
                upper * Vec3::UnitX(),
                lower * turn(-out * radians(8), Vec3::UnitY()) * turn(radians(4 - 4 * late_swing), Vec3::UnitX())};
    }

    const Physique& physique_;
    std::vector<float> footfalls_;  ///< how far along each step lands; 0 is where both feet start
};

/// Lowers the hips as far as the legs need.
void sink_hips(const Physique& physique, double frames_per_step, std::span<Stance> stances) {
    std::vector<float> sinks;
    for (const Stance& stance : stances) {
        float sink = -physique.leg_length();
        for (const int side : both_sides) {
            const float knee_unlocked = 0.9985F * physique.legs[side].length();
            sink = std::max(sink, sink_to_reach(Vec3::Zero(), stance.legs[side].reach, knee_unlocked));
        }
        sinks.push_back(sink);
    }
    sinks = envelope(sinks, frames_in(0.25, 1 / frames_per_step));
    for (std::size_t f = 0; f < stances.size(); ++f) {
        stances[f].hips.y() -= sinks[f];
        for (Limb& leg : stances[f].legs) {
            leg.reach.y() += sinks[f];
        }
    }
}

}  // namespace

Clip make_walk(const Walk& walk, const Figure& figure, float clothes) {
    Walk::fields(walk, [](double value, const FieldInfo& info) {
        if (std::isnan(value) || value < info.minimum || value > info.maximum) {
            throw Error(fmt::format("a walk's {} must be from {} m to {} m", info.name, info.minimum, info.maximum));
        }
    });
    const Physique physique = measure_physique(figure, clothes);
    const Gait gait(physique, static_cast<float>(walk.distance));
    const double steps_per_frame = frame_time / gait.step_seconds();
    const double frames = std::ceil((gait.end_time() - start_time) / steps_per_frame) + 1;
    if (frames > Clip::max_frames) {
        throw Error(fmt::format("legs so short would take more than {} frames to walk that far", Clip::max_frames));
    }
    const int frame_count = static_cast<int>(frames);
    std::vector<Stance> stances;
    stances.reserve(frame_count);
    for (int f = 0; f < frame_count; ++f) {
        stances.push_back(gait.stance(static_cast<float>(start_time + f * steps_per_frame)));
    }
    sink_hips(physique, 1 / steps_per_frame, stances);
    clear_arms(physique, stances, frame_time);
    Clip clip = build_clip(physique, stances, frame_time);
    clip.name = "walk";
    return clip;
}

Clip make_stride(const Figure& figure, double speed, double step_bias) {
    constexpr int frames_per_step = 20;
    // Smoothing reaches half a step either way, and the stride is taken far from the walk's start and end.
    constexpr int margin = frames_per_step * 3 / 5;
    constexpr int first_step = 4;
    const Physique physique = measure_physique(figure);
    const Gait easy(physique, 1);
    const double haste = speed * easy.step_seconds() / easy.easy_step();
    const auto step = static_cast<float>(easy.easy_step() * std::clamp(step_bias * std::sqrt(haste), 0.5, 1.06));
    const Gait gait(physique, step, 3 * first_step);
    std::vector<Stance> stances;
    for (int f = -margin; f <= 2 * frames_per_step + margin; ++f) {
        stances.push_back(gait.stance(first_step + static_cast<float>(f) / frames_per_step));
        stances.back().hips.z() -= step * (first_step - 0.5F);
    }
    const double seconds_per_frame = step / speed / frames_per_step;
    sink_hips(physique, frames_per_step, stances);
    clear_arms(physique, stances, seconds_per_frame);
    Clip clip = build_clip(physique, std::span(stances).subspan(margin, 2 * frames_per_step + 1), seconds_per_frame);
    clip.name = "stride";
    return clip;
}

Clip make_stand(const Figure& figure) {
    const Physique physique = measure_physique(figure);
    std::array stances{Gait(physique, 1).stance(start_time)};
    sink_hips(physique, 1, stances);
    clear_arms(physique, stances, frame_time);
    Clip clip = build_clip(physique, stances, frame_time);
    clip.name = "stand";
    return clip;
}

}  // namespace toile
