#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "toile/core/field_info.h"
#include "toile/core/progress.h"
#include "toile/core/value.h"

namespace toile {

/// Sound, ready to be played.
struct Samples {
    int rate = 48'000;
    int channels = 1;                 ///< 1 or 2
    std::vector<std::int16_t> items;  ///< a frame after the other, each with its left channel first

    [[nodiscard]] std::size_t frame_count() const { return items.size() / static_cast<std::size_t>(channels); }
    [[nodiscard]] double seconds() const { return static_cast<double>(frame_count()) / rate; }
};

/// A sound file as it came, and what is needed to show it without decoding it.
struct Recording {
    static constexpr std::size_t max_bytes = std::size_t{1} << 30U;
    static constexpr double max_seconds = 3600;
    /// An hour at 48 kHz.
    static constexpr std::size_t max_frames = 172'800'000;
    static constexpr int peaks_a_second = 400;

    Blob encoded;
    double seconds = 0;
    std::vector<std::uint8_t> peaks;  ///< the loudest sample of each stretch; 255 is full scale

    static void fields(auto& self, auto&& field) {
        field(self.encoded, {.name = "encoded", .required = true});
        field(self.seconds,
              {.name = "seconds", .quantity = Quantity::time, .minimum = 0, .maximum = max_seconds, .required = true});
        field(self.peaks, {.name = "peaks"});
    }
};

/// Reads WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3, of any rate and depth. More than two channels are mixed down to two.
/// Throws Error at anything else, at a file with no samples, and past a Recording's limits.
[[nodiscard]] Samples decode_sound(const Blob& encoded, const Progress& progress = {});

/// Throws Error as `decode_sound` does.
[[nodiscard]] Recording make_recording(Blob encoded, const Progress& progress = {});

/// A WAV file of 16 bits.
[[nodiscard]] std::string encode_wav(const Samples& samples);

/// Adds a sound to frames of two channels at another rate, the first of which lies `from` seconds into it.
/// The gain runs evenly from the one figure to the other. Full scale is 1.
void add_resampled(const Samples& samples, double from, int rate, std::pair<float, float> gains,
                   std::span<float> stereo);

/// Cuts off what is past full scale.
[[nodiscard]] std::int16_t quantised(float sample);

}  // namespace toile
