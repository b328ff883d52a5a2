#include "toile/motion/walk.h"

#include <fmt/format.h>

#include "target/clearance.h"
#include "target/clip_builder.h"
#include "target/footing.h"
#include "toile/core/error.h"
#include "toile/motion/transfer.h"
#include "walk/gait.h"

namespace toile {
namespace {

using namespace motion;

/// In steps: how long a clip runs before the first heel lifts, and after the last has landed.
constexpr float lead_in = 0.8F;
constexpr float lead_out = 1.2F;

/// A foot with no toe joint rolls over its tip.
Physique walker(const Figure& figure, float clothes = 0) {
    Physique physique = measure_physique(figure, clothes);
    for (const int side : both_sides) {
        FootBuild& foot = physique.feet[side];
        if (foot.toes.index < 0) {
            foot.ball = Vec3(foot.ball.x(), foot.heel.y(), foot.ball.z() + 0.9F * foot.toe_length);
            foot.toes.at.y() = 0;
            foot.toe_length *= 0.1F;
        }
    }
    return physique;
}

/// The bouts of a walk, one after another.
struct Schedule {
    std::vector<Bout> bouts;
    std::vector<double> zeros;  ///< the second at which each one's time is 0
    double duration = 0;
    double length = 0;
};

Schedule schedule(const Physique& physique, const Walk& walk) {
    walk.validate();
    const Pace pace = pace_of(physique, walk);
    Schedule plan;
    float heading = walk.heading;
    double clock = walk.start;
    for (const RoutePiece& piece : route_of(walk)) {
        const Bout& bout = plan.bouts.emplace_back(plan_bout(physique, walk.style, pace, piece, heading));
        const double seconds = bout.step_seconds;
        plan.zeros.push_back(clock + (plan.zeros.empty() ? lead_in : -Gait::sets_off) * seconds);
        const double landed = plan.zeros.back() + bout.last() * seconds;
        clock = (bout.last() > 0 ? landed + Gait::settles * seconds : clock) + piece.stop.pause;
        plan.duration = std::max(clock, landed + lead_out * seconds);
        heading = bout.steps.back().body.y();
        for (std::size_t k = 1; k < piece.line.size(); ++k) {
            plan.length += (piece.line[k] - piece.line[k - 1]).norm();
        }
    }
    return plan;
}

void lower_hips(Stance& stance, float sink) {
    stance.hips.y() -= sink;
    for (Limb& leg : stance.legs) {
        leg.reach.y() += sink;
    }
}

/// Lowers the hips as far as the legs need, and smoothly over `radius` frames.
void sink_hips(const Physique& physique, int radius, std::span<Stance> stances) {
    std::vector<float> sinks;
    for (const Stance& stance : stances) {
        float sink = -physique.leg_length();
        for (const int side : both_sides) {
            const float knee_unlocked = 0.9985F * physique.legs[side].length();
            sink = std::max(sink, sink_to_reach(Vec3::Zero(), stance.legs[side].reach, knee_unlocked));
        }
        sinks.push_back(sink);
    }
    sinks = envelope(sinks, radius);
    for (std::size_t f = 0; f < stances.size(); ++f) {
        lower_hips(stances[f], sinks[f]);
    }
}

}  // namespace

Clip make_walk(const Walk& walk, const Figure& figure, float clothes) {
    const Physique physique = walker(figure, clothes);
    const Schedule plan = schedule(physique, walk);
    const float step_seconds = pace_of(physique, walk).seconds;
    // Between frames, the feet of a quick walk would cut their corners.
    const double frame_time = step_seconds < 0.45F ? 1.0 / 120 : 1.0 / 60;
    const double frames = std::ceil(plan.duration / frame_time) + 1;
    if (frames > Clip::max_frames) {
        throw Error(fmt::format("it would take more than {} frames to walk that far at that pace", Clip::max_frames));
    }
    std::vector<Stance> stances;
    std::vector<float> sags;
    stances.reserve(static_cast<std::size_t>(frames));
    for (std::size_t b = 0; b < plan.bouts.size(); ++b) {
        const Gait gait(physique, walk.style, plan.bouts[b]);
        const double end = b + 1 == plan.bouts.size()
                               ? frames
                               : (plan.zeros[b + 1] + Gait::sets_off * plan.bouts[b + 1].step_seconds) / frame_time;
        for (auto f = static_cast<int>(stances.size()); f < std::min(end, frames); ++f) {
            const double steps = (f * frame_time - plan.zeros[b]) / gait.bout().step_seconds;
            const float time = gait.uneven(
                std::clamp(static_cast<float>(steps), -lead_in, static_cast<float>(gait.bout().last()) + lead_out));
            stances.push_back(gait.stance(time));
            sags.push_back(gait.sag(time));
        }
    }
    // Hips that may not bounce stay as low as their lowest.
    const double smoothing = std::lerp(0.6, 0.25, std::min<double>(walk.style.bounce, 1));
    sink_hips(physique, frames_in(smoothing * step_seconds, frame_time), stances);
    for (std::size_t f = 0; f < stances.size(); ++f) {
        lower_hips(stances[f], sags[f]);
    }
    clear_arms(physique, stances, frame_time);
    Clip clip = build_clip(physique, stances, frame_time);
    clip.name = "walk";
    return clip;
}

WalkPlan plan_walk(const Walk& walk, const Figure& figure) {
    WalkPlan found;
    const auto perform = [&](const Figure& actor) {
        const Physique physique = walker(actor);
        const Schedule plan = schedule(physique, walk);
        const Pace pace = pace_of(physique, walk);
        found = {.length = plan.length, .speed = pace.step / pace.seconds};
        std::tie(found.slowest, found.fastest) = speed_range(physique);
        for (std::size_t b = 0; b < plan.bouts.size(); ++b) {
            const Bout& bout = plan.bouts[b];
            for (int step = b == 0 ? -1 : 1; step <= bout.last(); ++step) {
                const int side = bout.side_of(step);
                const auto [heel, toe] = sole_ends(physique.feet[side], bout.at(step).foot);
                const double time = step > 0 ? plan.zeros[b] + step * static_cast<double>(bout.step_seconds) : 0;
                found.footprints.push_back({side, {heel.x(), heel.z()}, {toe.x(), toe.z()}, time});
            }
        }
        return build_clip(physique, std::array{Gait(physique, {}, even_bout(physique, pace, 1)).stance(0)}, 1);
    };
    // At H-Anim level 0 there are no limbs for a stand-in to copy, and the body moves as a statue.
    static_cast<void>(figure.skeleton->joints.size() == 1 ? perform(figure) : acted_by(figure, perform));
    return found;
}

std::span<const NamedStyle> walk_styles() {
    static const auto styles = std::to_array<NamedStyle>({
        {"plain", {}},
        {"brisk", {.step_length = 1.1F, .arm_swing = 1.6F, .arm_bend = 0.75F, .lean = radians(4)}},
        {"proud", {.step_length = 1.1F, .bounce = 1.3F, .arm_swing = 1.5F, .slouch = -0.9F, .toe_out = radians(10)}},
        {"tired",
         {.step_length = 0.7F, .width = 1.2F, .arm_swing = 0.4F, .lean = radians(4), .slouch = 1, .crouch = 0.08F}},
        {"sneak",
         {.bounce = 0.3F, .arm_swing = 0.3F, .arm_bend = 0.9F, .lean = radians(8), .crouch = 0.8F, .foot_lift = 0.4F}},
        {"march", {.hip_sway = 0.4F, .arm_swing = 2.6F, .slouch = -0.6F, .foot_lift = 0.9F}},
        {"catwalk", {.width = 0.5F, .hip_sway = 2.6F, .arm_swing = 0.8F, .slouch = -0.5F, .toe_out = radians(3)}},
        {"waddle", {.step_length = 0.6F, .width = 2.1F, .hip_sway = 1.8F, .lean = radians(-4), .toe_out = radians(24)}},
        {"limp", {.arm_swing = 0.6F, .slouch = 0.3F, .limp = 0.9F}},
    });
    return styles;
}

Clip make_stride(const Figure& figure, double speed, double step_bias) {
    constexpr int frames_per_step = 20;
    // Smoothing reaches half a step either way, and the stride is taken far from the walk's start and end.
    constexpr int margin = frames_per_step * 3 / 5;
    constexpr int first_step = 4;
    const Physique physique = walker(figure);
    const Pace easy = easy_pace(physique);
    const double haste = speed * easy.seconds / easy.step;
    const auto step = static_cast<float>(easy.step * std::clamp(step_bias * std::sqrt(haste), 0.5, 1.06));
    const Gait gait(physique, {}, even_bout(physique, {step, easy.seconds}, 3 * first_step));
    std::vector<Stance> stances;
    for (int f = -margin; f <= 2 * frames_per_step + margin; ++f) {
        stances.push_back(gait.stance(first_step + static_cast<float>(f) / frames_per_step));
        stances.back().hips.z() -= step * (first_step - 0.5F);
    }
    const double seconds_per_frame = step / speed / frames_per_step;
    sink_hips(physique, frames_per_step / 4, stances);
    clear_arms(physique, stances, seconds_per_frame);
    Clip clip = build_clip(physique, std::span(stances).subspan(margin, 2 * frames_per_step + 1), seconds_per_frame);
    clip.name = "stride";
    return clip;
}

Clip make_stand(const Figure& figure) {
    constexpr double frame_time = 1.0 / 60;
    const Physique physique = walker(figure);
    std::array stances{Gait(physique, {}, even_bout(physique, easy_pace(physique), 1)).stance(-lead_in)};
    sink_hips(physique, 0, stances);
    clear_arms(physique, stances, frame_time);
    Clip clip = build_clip(physique, stances, frame_time);
    clip.name = "stand";
    return clip;
}

}  // namespace toile
