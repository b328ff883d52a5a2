#pragma once

#include <set>

#include "toile/scene/scene.h"

// The stretch of time over which follow-through and lattices are simulated.

namespace toile {

struct SimulatedShot {
    double rate = 120;  ///< a whole number of samples to each frame
    std::size_t count = 0;
    double motion_ends = 0;
    bool endless = false;  ///< whether keys repeat or run on, so that it ends only with the scene
    bool cut_short = false;

    [[nodiscard]] double time_of(std::size_t sample) const { return static_cast<double>(sample) / rate; }
    /// Until when the scene should play, for a simulation that last stirs at that sample.
    [[nodiscard]] double worth_seeing(std::size_t last_stir) const;
};

/// Long enough for the motion of `influences` to end, and then for a spring to settle; but at most `most` samples.
[[nodiscard]] SimulatedShot shot_of(const Scene& scene, const std::set<ObjectId>& influences, double omega,
                                    double damping, std::size_t most);

/// What that reads beyond the `motion_stamp` of those influences.
[[nodiscard]] Value shot_inputs(const Scene& scene, const std::set<ObjectId>& influences);

/// The sample at or before a time, the next one, and the share of the way to that.
struct SamplesAround {
    std::size_t before = 0;
    std::size_t after = 0;
    float share = 0;
};

[[nodiscard]] SamplesAround samples_around(double time, double rate, std::size_t count);

/// The object that holds this very part; null for a copy with keyed values.
[[nodiscard]] const Object* holder_of(const Scene& scene, const Part& part);

}  // namespace toile
