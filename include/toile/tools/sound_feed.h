#pragma once

#include <optional>

#include "toile/scene/sound_part.h"

namespace toile {

/// Keeps a sound device a little ahead of a timeline that goes by the clock.
class SoundFeed {
public:
    /// How far ahead, in seconds: enough to outlast a slow picture.
    static constexpr double lead = 0.4;

    struct Helping {
        bool restart = false;  ///< whether what the device still holds must be dropped first
        Samples samples;
    };

    explicit SoundFeed(int rate) : rate_(rate) {}

    /// What to give the device now that the timeline is at `time`. `clock` is in seconds, on any steady clock.
    /// `room` is how many frames the device takes, unless it starts again.
    [[nodiscard]] Helping play(const Scene& scene, double time, double clock, std::size_t room);
    /// A moment's sound for a timeline that stands still, and then silence.
    [[nodiscard]] Helping scrub(const Scene& scene, double time);
    void stop() { last_.reset(); }

private:
    struct Run {
        double began = 0;  ///< on the timeline
        double clock = 0;  ///< then
        std::size_t given = 0;
    };

    int rate_;
    std::optional<Run> last_;
};

}  // namespace toile
