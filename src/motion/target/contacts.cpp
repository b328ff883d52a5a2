#include "target/contacts.h"

#include "target/clearance.h"

namespace toile::motion {
namespace {

/// A contact starts where its score is below 1, and reaches out to where it passes this.
constexpr float hysteresis = 1.7F;

/// For each frame, a point's speed over the greatest that still counts as rest. Runners' feet are captured less well.
std::vector<float> restlessness(const Physique& physique, std::span<const Stance> stances, double frame_time,
                                const auto& point_at) {
    const int last = static_cast<int>(stances.size()) - 1;
    const int radius = std::max(frames_in(0.025, frame_time), 1);
    std::vector<float> scores(stances.size());
    for (int f = 0; f <= last && last > 0; ++f) {
        const auto score = [&](int from, int to) {
            const auto seconds = static_cast<float>((to - from) * frame_time);
            const float travel = across(stances[to].hips - stances[from].hips, Vec3::UnitY()).norm();
            return (point_at(to) - point_at(from)).norm() / (0.16F * physique.size() * seconds + 0.1F * travel);
        };
        const int from = std::max(f - radius, 0);
        const int to = std::min(f + radius, last);
        scores[f] = score(from, to);
        // At a low frame rate, a foot may rest for only one step between frames.
        if (frame_time > 0.03) {
            scores[f] = std::min({scores[f], from < f ? score(from, f) : scores[f], f < to ? score(f, to) : scores[f]});
        }
    }
    return scores;
}

std::vector<bool> settled(const std::vector<float>& scores) {
    std::vector<bool> flags(scores.size());
    std::transform(scores.begin(), scores.end(), flags.begin(), [](float score) { return score < hysteresis; });
    for (const Run& run : runs_of(flags)) {
        if (*std::min_element(scores.begin() + run.first, scores.begin() + run.end) >= 1) {
            std::fill(flags.begin() + run.first, flags.begin() + run.end, false);
        }
    }
    return flags;
}

/// Joins runs that only a flicker parts, and drops those that are no more than one.
std::vector<Run> without_flickers(const std::vector<Run>& runs, int frame_count, double frame_time) {
    std::vector<Run> joined;
    for (const Run& run : runs) {
        if (!joined.empty() && (run.first - joined.back().end) * frame_time < 0.06) {
            joined.back().end = run.end;
        } else {
            joined.push_back(run);
        }
    }
    std::erase_if(joined, [&](const Run& run) {
        return run.size() * frame_time < 0.05 && run.first > 0 && run.end < frame_count;
    });
    return joined;
}

float foot_height(const Physique& physique, const Stance& stance, int side) {
    return sole_height(physique.feet[side], ankle_of(physique, stance, side), stance.legs[side].end);
}

}  // namespace

float find_floor(const Physique& physique, std::span<const Stance> stances, std::span<const Footprints> prints,
                 double frame_time) {
    std::array<std::vector<float>, 2> scores;
    for (const int side : both_sides) {
        scores[side] = restlessness(physique, stances, frame_time, [&](int f) { return prints[f].balls[side]; });
    }
    std::vector<float> all;
    std::vector<float> resting;
    for (std::size_t f = 0; f < stances.size(); f += stances.size() / 500 + 1) {
        const std::array feet{foot_height(physique, stances[f], 0), foot_height(physique, stances[f], 1)};
        const int lower = feet[0] < feet[1] ? 0 : 1;
        // The flesh is not the actor's, so it counts only where it is well below the feet.
        const float flesh = std::min(body_height(physique, stances[f]), hand_height(physique, stances[f]));
        all.push_back(flesh < feet[lower] - 0.1F * physique.size() ? flesh : feet[lower]);
        if (scores[lower][f] < 1) {
            resting.push_back(all.back());
        }
    }
    if (resting.size() * 10 < all.size()) {
        return percentile(all, 0.25F);
    }
    // Where the actor climbs, the floor is the lowest level stood on.
    const float highest = percentile(resting, 0.05F) + 0.07F * physique.size();
    std::erase_if(resting, [&](float height) { return height > highest; });
    return percentile(resting, 0.5F);
}

std::array<Contacts, 2> find_contacts(const Physique& physique, std::span<const Stance> stances,
                                      std::span<const Footprints> prints, double frame_time) {
    std::array<std::vector<float>, 2> heights;
    for (const int side : both_sides) {
        for (const Stance& stance : stances) {
            heights[side].push_back(foot_height(physique, stance, side) / physique.size());
        }
    }
    std::array<Contacts, 2> contacts;
    for (const int side : both_sides) {
        const auto heel = restlessness(physique, stances, frame_time, [&](int f) { return prints[f].heels[side]; });
        const auto ball = restlessness(physique, stances, frame_time, [&](int f) { return prints[f].balls[side]; });
        std::vector<float> scores(stances.size());
        for (std::size_t f = 0; f < stances.size(); ++f) {
            const float above_other = heights[side][f] - std::max(heights[1 - side][f], 0.0F);
            scores[f] = std::max({std::min(heel[f], ball[f]), heights[side][f] / 0.06F, above_other / 0.035F});
        }
        contacts[side] = {settled(heel), settled(ball),
                          without_flickers(runs_of(settled(scores)), static_cast<int>(stances.size()), frame_time)};
    }
    return contacts;
}

}  // namespace toile::motion
