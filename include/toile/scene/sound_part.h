#pragma once

#include "toile/scene/scene.h"
#include "toile/sound/sound.h"

namespace toile {

/// A recording on the scene's clock. One that is hidden is not heard.
struct SoundPart final : Part {
    std::shared_ptr<const Recording> recording;
    double start = 0;
    float gain = 1;

    static void fields(auto& self, auto&& field) {
        field(self.recording, {.name = "recording", .help = "The file as it came, and its peaks", .required = true});
        field(self.start, {.name = "start",
                           .help = "When it begins; what comes before 0 is not heard",
                           .quantity = Quantity::time,
                           .minimum = -Recording::max_seconds,
                           .maximum = 1e5});
        field(self.gain,
              {.name = "gain", .help = "1 leaves it as it is", .minimum = 0, .maximum = 10, .keyable = true});
    }
    void validate() const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// How loud the scene is in each of `columns` equal stretches between two times; 1 is full scale. It decodes nothing.
/// Empty if the scene has no sound.
[[nodiscard]] std::vector<float> sound_peaks(const Scene& scene, double from, double to, int columns);

/// Decoded once for as long as the recording lives. Throws Error if it cannot be.
[[nodiscard]] std::shared_ptr<const Samples> samples_of(const std::shared_ptr<const Recording>& recording);

/// All the scene's sounds, in two channels, for that many frames from a time on.
[[nodiscard]] Samples mixed_sound(const Scene& scene, double from, std::size_t frames, int rate = 48'000,
                                  const Progress& progress = {});

}  // namespace toile
