#include "source/glitches.h"

#include "series.h"

namespace toile::motion {
namespace {

/// Returns whether anything was changed.
bool bridge_spikes(std::vector<Quat>& rotations, double frame_time) {
    constexpr double fastest_turn = 45;  // radians a second
    const float least_flip = std::max(radians(45), static_cast<float>(fastest_turn * frame_time));
    const float alike = std::cos(std::min(least_flip, pi) / 2);
    const int longest = frames_in(0.05, frame_time);
    const int count = static_cast<int>(rotations.size());
    bool changed = false;
    for (int before = 0; before + 2 < count; ++before) {
        if (std::abs(rotations[before].dot(rotations[before + 1])) >= alike) {
            continue;
        }
        for (int after = before + 2; after < count && after <= before + 1 + longest; ++after) {
            const float flip_back = rotations[after].angularDistance(rotations[after - 1]);
            if (flip_back > least_flip && rotations[after].angularDistance(rotations[before]) < flip_back / 2) {
                for (int f = before + 1; f < after; ++f) {
                    const float share = static_cast<float>(f - before) / static_cast<float>(after - before);
                    rotations[f] = rotations[before].slerp(share, rotations[after]);
                }
                changed = true;
                break;
            }
        }
    }
    return changed;
}

}  // namespace

Clip without_glitches(Clip clip) {
    for (Track& track : clip.tracks) {
        std::vector<Quat> rotations = track.rotations.to_vector();
        if (bridge_spikes(rotations, clip.frame_time)) {
            track.rotations.assign(rotations);
        }
    }
    return clip;
}

}  // namespace toile::motion
