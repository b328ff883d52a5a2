#include "target/contacts.h"

#include "target/clearance.h"

namespace toile::motion {
namespace {

/// A contact starts where its score is below 1, and reaches out to where it passes this.
constexpr float hysteresis = 1.7F;

/// A smaller change of level is an error of the capture.
constexpr float lowest_step = 0.07F;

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

/// A foot that alone carries the body is planted even where the capture lets it skid, as inertial suits do on landing.
/// One that travels far is on a treadmill or on ice.
void mark_support(const std::array<std::vector<float>, 2>& heights, std::span<const Footprints> prints, int side,
                  float size, std::vector<float>& scores) {
    std::vector<bool> carries(scores.size());
    for (std::size_t f = 0; f < scores.size(); ++f) {
        carries[f] = heights[side][f] < 0.02F && heights[1 - side][f] > heights[side][f] + 0.06F;
    }
    for (const Run& run : runs_of(carries)) {
        if ((prints[run.end - 1].balls[side] - prints[run.first].balls[side]).norm() < 0.2F * size) {
            std::fill(scores.begin() + run.first, scores.begin() + run.end, 0.0F);
        }
    }
}

/// The lowest point of the body in one frame.
struct LowPoint {
    float height = 0;
    bool rests = false;
};

std::vector<LowPoint> low_points(const Physique& physique, std::span<const Stance> stances,
                                 std::span<const Footprints> prints, double frame_time) {
    std::array<std::vector<float>, 2> scores;
    for (const int side : both_sides) {
        scores[side] = restlessness(physique, stances, frame_time, [&](int f) { return prints[f].balls[side]; });
    }
    std::vector<LowPoint> lows;
    for (std::size_t f = 0; f < stances.size(); ++f) {
        const std::array feet{foot_height(physique, stances[f], 0), foot_height(physique, stances[f], 1)};
        const int lower = feet[0] < feet[1] ? 0 : 1;
        // The flesh is not the actor's, so it counts only where it is well below the feet.
        const float flesh = std::min(body_height(physique, stances[f]), hand_height(physique, stances[f]));
        lows.push_back({flesh < feet[lower] - 0.1F * physique.size() ? flesh : feet[lower], scores[lower][f] < 1});
    }
    return lows;
}

/// One of the heights in `lows`: where the actor climbs, that of the lowest level stood on.
float floor_level(const std::vector<LowPoint>& lows, float step) {
    std::vector<float> all;
    std::vector<float> resting;
    for (const LowPoint& low : lows) {
        all.push_back(low.height);
        if (low.rests) {
            resting.push_back(low.height);
        }
    }
    if (resting.size() * 10 < all.size()) {
        return percentile(all, 0.25F);
    }
    const float highest = percentile(resting, 0.05F) + step;
    std::erase_if(resting, [&](float height) { return height > highest; });
    return percentile(resting, 0.5F);
}

}  // namespace

std::vector<float> find_floor(const Physique& physique, std::span<const Stance> stances,
                              std::span<const Footprints> prints, double frame_time) {
    const std::vector<LowPoint> lows = low_points(physique, stances, prints, frame_time);
    const float step = lowest_step * physique.size();
    const float level = floor_level(lows, step);
    std::vector<float> floor(lows.size(), level);
    const auto is_on_level = [&](const LowPoint& low) { return low.rests && low.height == level; };
    const auto anchor = std::ranges::find_if(lows, is_on_level) - lows.begin();
    // Capture floors tilt, and inertial suits drift: the floor follows a resting foot, but not up a step.
    const auto rate = static_cast<float>(std::min(frame_time / 0.3, 1.0));
    for (const int direction : {1, -1}) {
        float height = level;
        for (auto f = anchor; f >= 0 && f < std::ssize(lows); f += direction) {
            if (lows[f].rests && std::abs(lows[f].height - height) < step) {
                height += rate * (lows[f].height - height);
            }
            floor[f] = height;
        }
    }
    return blurred(floor, frames_in(0.3, frame_time));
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
        mark_support(heights, prints, side, physique.size(), scores);
        contacts[side] = {settled(heel), settled(ball),
                          without_flickers(runs_of(settled(scores)), static_cast<int>(stances.size()), frame_time)};
    }
    return contacts;
}

}  // namespace toile::motion
