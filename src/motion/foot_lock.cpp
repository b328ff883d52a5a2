#include "toile/motion/foot_lock.h"

#include <fmt/format.h>

#include "anatomy.h"
#include "series.h"
#include "target/footing.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using namespace motion;
using Samples = std::span<const LegSample>;

constexpr float greatest_swivel = radians(20);
/// A contact starts where its score is below 1, and reaches out to where it passes this.
constexpr float hysteresis = 1.5F;

Vec3 level(const Vec3& vector) {
    return across(vector, Vec3::UnitY());
}

float size_of(const LegSample& leg) {
    return leg.length / usual_leg;
}

/// How much higher the heel is than the sole under the ball.
float heel_lift(const LegSample& leg) {
    return leg.heel.y() - (leg.ball.y() - leg.ball_height);
}

float sole_height(const LegSample& leg) {
    return leg.heel.y() - std::max(heel_lift(leg), 0.0F);
}

/// How far the part of the foot that is on the ground moves over it, from one sample to a later one.
Vec3 skid(const LegSample& from, const LegSample& to) {
    const float on_ball = smoothstep(-0.004F, 0.004F, (heel_lift(from) + heel_lift(to)) / (2 * size_of(to)));
    return level(on_ball * (to.ball - from.ball) + (1 - on_ball) * (to.heel - from.heel));
}

/// The least value within `radius` of each, smoothed.
std::vector<float> troughs(std::vector<float> values, int radius) {
    std::ranges::transform(values, values.begin(), std::negate());
    values = envelope(values, radius);
    std::ranges::transform(values, values.begin(), std::negate());
    return values;
}

/// Below 1 where the foot is surely planted. `others` has the height of the lowest other foot.
std::vector<float> contact_scores(Samples leg, const std::vector<float>& others, double step) {
    std::vector<float> heights(leg.size());
    std::ranges::transform(leg, heights.begin(), sole_height);
    // A dip of a frame or two, such as a first frame in a T pose, is no ground.
    const std::vector<float> ground = troughs(envelope(heights, frames_in(0.025, step)), frames_in(0.3, step));
    const auto last = static_cast<int>(leg.size()) - 1;
    std::vector<float> scores(leg.size());
    for (int f = 0; f <= last; ++f) {
        const auto around = [&](double seconds) {
            const int radius = std::max(frames_in(seconds, step), 1);
            const int from = std::max(f - radius, 0);
            const int to = std::min(f + radius, last);
            return std::tuple(leg[from], leg[to], static_cast<float>(std::max(to - from, 1) * step));
        };
        const auto [before, after, seconds] = around(0.02);
        const auto [earlier, later, longer] = around(0.15);
        const float size = size_of(leg[f]);
        const float pace = level(later.hip - earlier.hip).norm() / longer;
        const float speed = std::hypot(skid(before, after).norm(), sole_height(after) - sole_height(before)) / seconds;
        scores[f] = std::max({speed / (0.2F * size + 0.3F * pace), (heights[f] - ground[f]) / (0.02F * size),
                              (heights[f] - others[f]) / (0.2F * size)});
    }
    return scores;
}

std::vector<Run> runs_in(std::span<const FootContact> contacts, const LegSamples& leg, double step) {
    std::vector<bool> planted(leg.samples.size());
    const auto count = static_cast<int>(planted.size());
    for (const FootContact& contact : contacts) {
        if (contact.foot == leg.foot) {
            std::fill(planted.begin() + std::min(frames_in(contact.from, step), count),
                      planted.begin() + std::min(frames_in(contact.to, step) + 1, count), true);
        }
    }
    return runs_of(planted);
}

/// Stops the swivel of a foot that lies flat, and turns its samples to match.
void hold_heading(std::vector<LegSample>& leg, const Run& run, std::vector<Vec4>& steps) {
    float sum = 0;
    for (int f = run.first + 1; f < run.end; ++f) {
        const Vec3 before = level(leg[f - 1].ball - leg[f - 1].heel);
        const Vec3 now = level(leg[f].ball - leg[f].heel);
        const float flat = smoothstep(0.04F, 0.015F, std::abs(heel_lift(leg[f])) / size_of(leg[f]));
        steps[f].w() = steps[f - 1].w() - flat * std::atan2(before.cross(now).y(), before.dot(now));
        sum += steps[f].w();
    }
    for (int f = run.first; f < run.end; ++f) {
        steps[f].w() =
            std::clamp(steps[f].w() - sum / static_cast<float>(run.size()), -greatest_swivel, greatest_swivel);
        const Quat turned = turn(steps[f].w(), Vec3::UnitY());
        leg[f].heel = leg[f].ankle + turned * (leg[f].heel - leg[f].ankle);
        leg[f].ball = leg[f].ankle + turned * (leg[f].ball - leg[f].ankle);
    }
}

void hold_place(Samples leg, const Run& run, std::vector<Vec4>& steps) {
    Vec3 sum = Vec3::Zero();
    std::vector<float> heights{sole_height(leg[run.first])};
    for (int f = run.first + 1; f < run.end; ++f) {
        steps[f].head<3>() = steps[f - 1].head<3>() - skid(leg[f - 1], leg[f]);
        sum += steps[f].head<3>();
        heights.push_back(sole_height(leg[f]));
    }
    // What stands nearly on the floor is put on it; a stair keeps its own height.
    const float usual = percentile(heights, 0.5F);
    const float ground = usual * smoothstep(0.02F, 0.04F, std::abs(usual) / size_of(leg[run.first]));
    for (int f = run.first; f < run.end; ++f) {
        const Vec3 shift = steps[f].head<3>() - sum / static_cast<float>(run.size());
        const float limit = leg[f].length / 3;
        steps[f].head<3>() = shift * (limit / std::max(shift.norm(), limit));
        steps[f].y() = std::clamp(ground - sole_height(leg[f]), -limit, limit);
    }
}

/// As `ease_between`, but a correction also keeps its speed for a moment, so that the foot leaves without a jerk.
void ease_off(std::vector<Vec4>& steps, const std::vector<Run>& runs, double ease, double step) {
    const int frames = frames_in(ease, step);
    const auto lasting = static_cast<float>(0.025 / step);
    const auto fade = [&](const Run& run, int from, int way, int gap, bool open_ended) {
        const auto length = static_cast<float>((open_ended ? frames : std::min(frames, gap)) + 1);
        const Vec4 slope = steps[from] - steps[run.size() > 1 ? from - way : from];
        for (int k = 1; k <= std::min(gap, frames); ++k) {
            const auto after = static_cast<float>(k);
            steps[from + way * k] +=
                smoothstep(length, 0, after) * (steps[from] + after * std::exp(-after / lasting) * slope);
        }
    };
    for (std::size_t r = 0; r < runs.size(); ++r) {
        const bool is_last = r + 1 == runs.size();
        const int next = is_last ? static_cast<int>(steps.size()) : runs[r + 1].first;
        fade(runs[r], runs[r].first, -1, runs[r].first - (r == 0 ? 0 : runs[r - 1].end), r == 0);
        fade(runs[r], runs[r].end - 1, 1, next - runs[r].end, is_last);
    }
}

/// The hips go with the planted feet, so that the knees keep their bend, and sink further where a leg would fall short.
std::vector<float> hip_sinks(std::span<const LegSamples> legs, std::span<const FootCorrection> feet,
                             const std::vector<std::vector<float>>& weights, double step) {
    const std::size_t count = legs.empty() ? 0 : legs.front().samples.size();
    // `give` is the share of the way to straight that the knee may go.
    const auto sink = [&](std::size_t l, std::size_t f, float give) {
        const LegSample& leg = legs[l].samples[f];
        const float length = std::lerp((leg.hip - leg.ankle).norm(), leg.length, give);
        const float needed = sink_to_reach(leg.hip, leg.ankle + feet[l].steps[f].head<3>(), length);
        return smoothstep(0.3F, 0.6F, (leg.hip.y() - leg.ankle.y()) / leg.length) *
               std::clamp(needed, -leg.length / 5, leg.length / 5);
    };
    std::vector<float> sinks(count);
    for (std::size_t f = 0; f < count; ++f) {
        float sum = 0.1F;
        for (std::size_t l = 0; l < legs.size(); ++l) {
            sinks[f] += weights[l][f] * sink(l, f, 0);
            sum += weights[l][f];
        }
        sinks[f] /= sum;
    }
    sinks = blurred(sinks, frames_in(0.06, step));
    // A knee that straightens fully snaps, so it gives only part of what it has left.
    std::vector<float> further(count);
    for (std::size_t f = 0; f < count; ++f) {
        for (std::size_t l = 0; l < legs.size(); ++l) {
            further[f] = std::max(further[f], weights[l][f] * (sink(l, f, 0.4F) - sinks[f]));
        }
    }
    further = envelope(further, frames_in(0.1, step));
    std::ranges::transform(sinks, further, sinks.begin(), std::plus());
    return sinks;
}

}  // namespace

void FootContact::validate() const {
    if (!(from < to)) {
        throw Error(fmt::format("a contact of {} must end after it begins", foot));
    }
}

void FootLocks::validate() const {
    if (std::ranges::any_of(feet, [&](const FootCorrection& foot) { return foot.steps.size() != sinks.size(); })) {
        throw Error("the corrections of the feet differ in length");
    }
}

LegSample sample_leg(const BodyPlan& plan, const PlannedLimb& leg, std::span<const Affine> world_from_joint) {
    const auto at = [&](int joint) { return Vec3(world_from_joint[joint].translation()); };
    const auto rest = [&](int joint) { return Vec3(plan.rest[joint].translation()); };
    const float length = (rest(leg.middle) - rest(leg.upper)).norm() + (rest(leg.end) - rest(leg.middle)).norm();
    const Vec3 ankle = rest(leg.end);
    const bool rests_on_floor = ankle.y() > 0 && ankle.y() < 0.5F * length;
    const float floor = rests_on_floor ? 0 : std::min(ankle.y() - 0.08F * length, rest(std::max(leg.toe, leg.end)).y());
    const Vec3 under(ankle.x(), floor, ankle.z());
    const Vec3 ball = leg.toe < 0 ? Vec3(under + 0.15F * length * plan.forward) : rest(leg.toe);
    const Affine foot = world_from_joint[leg.end] * plan.rest[leg.end].inverse();
    return {.hip = at(leg.upper),
            .ankle = at(leg.end),
            .heel = foot * Vec3(under - 0.3F * level(ball - under)),
            .ball = leg.toe < 0 ? Vec3(foot * ball) : at(leg.toe),
            .ball_height = (ball.y() - floor) * foot.linear().col(1).norm(),
            .length = std::max((at(leg.middle) - at(leg.upper)).norm() + (at(leg.end) - at(leg.middle)).norm(), 1e-6F)};
}

std::vector<FootContact> find_foot_contacts(std::span<const LegSamples> legs, double step) {
    std::vector<FootContact> contacts;
    for (const LegSamples& leg : legs) {
        std::vector<float> others(leg.samples.size(), std::numeric_limits<float>::max());
        for (const LegSamples& other : legs) {
            for (std::size_t f = 0; f < others.size() && &other != &leg; ++f) {
                others[f] = std::min(others[f], sole_height(other.samples[f]));
            }
        }
        const std::vector<float> scores = contact_scores(leg.samples, others, step);
        std::vector<bool> near(scores.size());
        std::transform(scores.begin(), scores.end(), near.begin(), [](float score) { return score < hysteresis; });
        for (const Run& run : runs_of(near)) {
            // One that travels far is on a treadmill or on ice.
            const LegSample& first = leg.samples[run.first];
            if (*std::min_element(scores.begin() + run.first, scores.begin() + run.end) >= 1 ||
                skid(first, leg.samples[run.end - 1]).norm() > 0.4F * first.length) {
                continue;
            }
            const FootContact contact{leg.foot, run.first * step, (run.end - 1) * step};
            if (!contacts.empty() && contacts.back().foot == leg.foot && contact.from - contacts.back().to < 0.08) {
                contacts.back().to = contact.to;
            } else {
                contacts.push_back(contact);
            }
        }
    }
    std::erase_if(contacts, [](const FootContact& contact) { return contact.to - contact.from < 0.06; });
    return contacts;
}

FootLocks lock_feet(std::span<const LegSamples> legs, double step, std::vector<FootContact> contacts, double ease) {
    FootLocks locks{.step = step, .contacts = std::move(contacts)};
    std::vector<std::vector<float>> weights;
    for (const LegSamples& leg : legs) {
        const std::vector<Run> runs = runs_in(locks.contacts, leg, step);
        std::vector<LegSample> samples = leg.samples;
        std::vector<Vec4> steps(samples.size(), Vec4::Zero());
        std::vector<float>& planted = weights.emplace_back(samples.size());
        for (const Run& run : runs) {
            hold_heading(samples, run, steps);
            hold_place(samples, run, steps);
            std::fill(planted.begin() + run.first, planted.begin() + run.end, 1.0F);
        }
        ease_off(steps, runs, ease, step);
        ease_between(planted, runs, frames_in(ease, step));
        locks.feet.push_back({leg.foot, std::move(steps)});
    }
    locks.sinks = hip_sinks(legs, locks.feet, weights, step);
    return locks;
}

std::vector<float> foot_slides(std::span<const LegSamples> legs, double step, std::span<const FootContact> contacts) {
    std::vector<float> slides;
    for (const LegSamples& leg : legs) {
        for (const Run& run : runs_in(contacts, leg, step)) {
            Vec3 strayed = Vec3::Zero();
            slides.push_back(0);
            for (int f = run.first + 1; f < run.end; ++f) {
                strayed += skid(leg.samples[f - 1], leg.samples[f]);
                slides.back() = std::max(slides.back(), strayed.norm());
            }
        }
    }
    return slides;
}

}  // namespace toile
