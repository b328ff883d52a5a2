#include "target/footing.h"

#include "target/clearance.h"

namespace toile::motion {
namespace {

/// Where each ankle is meant to be at each frame, whatever the hips do.
using AnklePaths = std::array<std::vector<Vec3>, 2>;

constexpr double ease_seconds = 0.25;

/// A knee that straightens fully snaps, so it gives only this share of what it has left.
constexpr float knee_give = 0.5F;

/// Beyond these the actor really did slide or swivel, and the foot goes along.
constexpr float greatest_shift = 0.12F;
constexpr float greatest_swivel = radians(20);

/// 1 while the foot is planted, fading to 0 in the air.
std::vector<float> planted_weights(const Contacts& contacts, std::size_t frame_count, int ease) {
    std::vector<float> weights(frame_count);
    for (const Run& run : contacts.planted) {
        std::fill(weights.begin() + run.first, weights.begin() + run.end, 1.0F);
    }
    ease_between(weights, contacts.planted, ease);
    return weights;
}

/// Capture leaves a standing foot rocking by a few degrees. Larger tilts are meant, and stay.
Quat flattened(const Quat& foot, float weight) {
    const Vec3 up = foot.conjugate() * Vec3::UnitY();
    const float roll = std::asin(std::clamp(up.x(), -1.0F, 1.0F));
    const float pitch = std::atan2(up.z(), up.y());
    const float kept_roll = roll * (1 - weight * smoothstep(radians(45), radians(18), std::abs(roll)));
    const float kept_pitch = pitch * (1 - weight * smoothstep(radians(20), radians(5), std::abs(pitch)));
    const Vec3 new_up(std::sin(kept_roll), std::cos(kept_roll) * std::cos(kept_pitch),
                      std::cos(kept_roll) * std::sin(kept_pitch));
    return foot * turn_between(new_up, up);
}

/// Sums `step(f)`, the change that would hold the foot still from the frame before, and centres the sum on zero.
template <class T>
void hold_still(std::vector<T>& corrections, const Run& run, const auto& step, const auto& limited) {
    T sum = corrections[run.first];
    for (int f = run.first + 1; f < run.end; ++f) {
        corrections[f] = corrections[f - 1] + step(f);
        sum += corrections[f];
    }
    const T mean = sum / static_cast<float>(run.size());
    for (int f = run.first; f < run.end; ++f) {
        corrections[f] = limited(corrections[f] - mean);
    }
}

void stop_swivel(std::span<Stance> stances, int side, const Contacts& contacts, int ease) {
    std::vector<float> turns(stances.size());
    const auto step = [&](int f) {
        const Quat change = stances[f].legs[side].end * stances[f - 1].legs[side].end.conjugate();
        return contacts.heel_still[f] && contacts.ball_still[f] ? -twist_angle(change, Vec3::UnitY()) : 0.0F;
    };
    for (const Run& run : contacts.planted) {
        hold_still(turns, run, step, [](float angle) { return std::clamp(angle, -greatest_swivel, greatest_swivel); });
    }
    ease_between(turns, contacts.planted, ease);
    for (std::size_t f = 0; f < stances.size(); ++f) {
        stances[f].legs[side].end = turn(turns[f], Vec3::UnitY()) * stances[f].legs[side].end;
    }
}

/// The path of an ankle whose foot rolls over its heel and its ball without sliding.
std::vector<Vec3> planted_path(const Physique& physique, std::span<const Stance> stances, int side,
                               const Contacts& contacts, int ease) {
    const FootBuild& foot = physique.feet[side];
    std::vector<Vec3> ankles;
    for (const Stance& stance : stances) {
        ankles.push_back(ankle_of(physique, stance, side));
    }
    const auto step = [&](int f) -> Vec3 {
        const Quat& now = stances[f].legs[side].end;
        const Quat& before = stances[f - 1].legs[side].end;
        const float toes_up = (now * Vec3::UnitZ() + before * Vec3::UnitZ()).y() / 2;
        const bool on_heel = std::abs(toes_up) < 0.01F ? !contacts.ball_still[f] : toes_up > 0;
        const Vec3 pivot = on_heel ? foot.heel : front_pivot(foot, now);
        return across((ankles[f - 1] + before * pivot) - (ankles[f] + now * pivot), Vec3::UnitY());
    };
    const float limit = greatest_shift * physique.size();
    std::vector<Vec3> shifts(stances.size(), Vec3::Zero());
    for (const Run& run : contacts.planted) {
        hold_still(shifts, run, step,
                   [&](const Vec3& shift) -> Vec3 { return shift * (limit / std::max(shift.norm(), limit)); });
        for (int f = run.first; f < run.end; ++f) {
            shifts[f].y() = -sole_height(foot, ankles[f], stances[f].legs[side].end);
        }
    }
    ease_between(shifts, contacts.planted, ease);
    for (std::size_t f = 0; f < stances.size(); ++f) {
        ankles[f] += shifts[f];
    }
    return ankles;
}

/// No foot goes under the floor, and one that swings past the other does not scuff it.
void lift_swinging_feet(const Physique& physique, std::span<const Stance> stances,
                        const std::array<Contacts, 2>& contacts, AnklePaths& ankles, double frame_time) {
    const int ease = frames_in(0.06, frame_time);
    const std::array weights{planted_weights(contacts[0], stances.size(), ease),
                             planted_weights(contacts[1], stances.size(), ease)};
    for (const int side : both_sides) {
        for (std::size_t f = 0; f < stances.size(); ++f) {
            const float clearance = 0.01F * physique.size() * (1 - weights[side][f]) * weights[1 - side][f];
            const float height = sole_height(physique.feet[side], ankles[side][f], stances[f].legs[side].end);
            ankles[side][f].y() += std::max(clearance - height, 0.0F);
        }
    }
}

/// The hips follow the feet up or down, and sink further where a planted foot would be out of reach.
void carry_hips(const Physique& physique, std::span<Stance> stances, const AnklePaths& ankles,
                const std::array<std::vector<float>, 2>& weights, double frame_time) {
    std::vector<float> rises(stances.size());
    for (std::size_t f = 0; f < stances.size(); ++f) {
        for (const int side : both_sides) {
            rises[f] += (weights[side][f] + 0.05F) * (ankles[side][f] - ankle_of(physique, stances[f], side)).y();
        }
        rises[f] /= weights[0][f] + weights[1][f] + 0.1F;
    }
    rises = blurred(rises, frames_in(0.15, frame_time));

    std::vector<float> lifts(stances.size());
    std::vector<float> sinks(stances.size());
    for (std::size_t f = 0; f < stances.size(); ++f) {
        stances[f].hips.y() += rises[f];
        lifts[f] = std::max(-body_height(physique, stances[f]), 0.0F);
    }
    lifts = envelope(lifts, frames_in(0.08, frame_time));
    for (std::size_t f = 0; f < stances.size(); ++f) {
        stances[f].hips.y() += lifts[f];
        for (const int side : both_sides) {
            const float length = std::lerp(stances[f].legs[side].reach.norm(), physique.legs[side].length(), knee_give);
            const float sink = sink_to_reach(hip_of(physique, stances[f], side), ankles[side][f], length);
            const float room = std::max(body_height(physique, stances[f]), 0.0F);
            sinks[f] = std::max(sinks[f], weights[side][f] * std::min({sink, room, 0.1F * physique.size()}));
        }
    }
    sinks = envelope(sinks, frames_in(0.1, frame_time));
    for (std::size_t f = 0; f < stances.size(); ++f) {
        stances[f].hips.y() -= sinks[f];
    }
}

}  // namespace

float sink_to_reach(const Vec3& hip, const Vec3& ankle, float length) {
    const Vec3 leg = hip - ankle;
    return leg.y() - std::sqrt(std::max(length * length - leg.x() * leg.x() - leg.z() * leg.z(), 0.0F));
}

void plant_feet(const Physique& physique, std::span<Stance> stances, const std::array<Contacts, 2>& contacts,
                double frame_time) {
    const int ease = frames_in(ease_seconds, frame_time);
    AnklePaths ankles;
    std::array<std::vector<float>, 2> weights;
    for (const int side : both_sides) {
        weights[side] = planted_weights(contacts[side], stances.size(), ease / 2);
        for (std::size_t f = 0; f < stances.size(); ++f) {
            stances[f].legs[side].end = flattened(stances[f].legs[side].end, weights[side][f]);
        }
        stop_swivel(stances, side, contacts[side], ease);
        ankles[side] = planted_path(physique, stances, side, contacts[side], ease);
    }
    lift_swinging_feet(physique, stances, contacts, ankles, frame_time);
    carry_hips(physique, stances, ankles, weights, frame_time);
    for (std::size_t f = 0; f < stances.size(); ++f) {
        for (const int side : both_sides) {
            Limb& leg = stances[f].legs[side];
            const Vec3 reach = ankles[side][f] - hip_of(physique, stances[f], side);
            const float longest =
                std::lerp(leg.reach.norm(), physique.legs[side].length(), weights[side][f] == 1 ? 1.0F : knee_give);
            leg.reach = reach * (longest / std::max(reach.norm(), longest));
        }
    }
}

}  // namespace toile::motion
