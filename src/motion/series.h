#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "toile/core/math.h"

// Filters over values that have one item for each frame.
namespace toile::motion {

/// The frames from `first` up to, and not including, `end`.
struct Run {
    int first = 0;
    int end = 0;

    [[nodiscard]] int size() const { return end - first; }
};

inline int frames_in(double seconds, double frame_time) {
    return static_cast<int>(std::lround(seconds / frame_time));
}

inline std::vector<Run> runs_of(const std::vector<bool>& flags) {
    std::vector<Run> runs;
    for (int f = 0; f < std::ssize(flags); ++f) {
        if (flags[f] && (f == 0 || !flags[f - 1])) {
            runs.push_back({f, f});
        }
        if (flags[f]) {
            ++runs.back().end;
        }
    }
    return runs;
}

/// The value below which `share` of the values lie. There must be some.
inline float percentile(std::vector<float> values, float share) {
    const auto place = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// A weighted mean over `radius` frames to each side, the first and last values being held.
template <class T>
std::vector<T> blurred(const std::vector<T>& values, int radius) {
    std::vector<T> result = values;
    const int last = static_cast<int>(values.size()) - 1;
    for (int f = 0; f <= last; ++f) {
        T sum = values[f] * static_cast<float>(radius + 1);
        for (int step = 1; step <= radius; ++step) {
            const auto weight = static_cast<float>(radius + 1 - step);
            sum += (values[std::max(f - step, 0)] + values[std::min(f + step, last)]) * weight;
        }
        result[f] = sum / static_cast<float>((radius + 1) * (radius + 1));
    }
    return result;
}

/// A smooth curve that is nowhere below `values`.
inline std::vector<float> envelope(const std::vector<float>& values, int radius) {
    std::vector<float> peaks(values.size());
    const int count = static_cast<int>(values.size());
    for (int f = 0; f < count; ++f) {
        peaks[f] = *std::max_element(values.begin() + std::max(f - radius, 0),
                                     values.begin() + std::min(f + radius + 1, count));
    }
    return blurred(peaks, radius);
}

/// Carries the values at the ends of each run into the gaps between runs, which must hold zero. They fade over `ease`
/// frames, or into the next run's where that is nearer.
template <class T>
void ease_between(std::vector<T>& values, const std::vector<Run>& runs, int ease) {
    const int count = static_cast<int>(values.size());
    const auto fade = [&](int from, int step, int gap, bool open_ended) {
        const int length = open_ended ? ease + 1 : std::min(ease, gap) + 1;
        for (int k = 1; k <= std::min(gap, ease); ++k) {
            values[from + step * k] += values[from] * smoothstep(static_cast<float>(length), 0, static_cast<float>(k));
        }
    };
    for (std::size_t r = 0; r < runs.size(); ++r) {
        const bool is_last = r + 1 == runs.size();
        fade(runs[r].first, -1, runs[r].first - (r == 0 ? 0 : runs[r - 1].end), r == 0);
        fade(runs[r].end - 1, 1, (is_last ? count : runs[r + 1].first) - runs[r].end, is_last);
    }
}

}  // namespace toile::motion
