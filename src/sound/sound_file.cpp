#include <fmt/format.h>
#include <sndfile.h>

#include <cmath>
#include <cstring>
#include <numbers>

#include "toile/core/error.h"
#include "toile/sound/sound.h"

namespace toile {
namespace {

constexpr int least_rate = 1000;
constexpr int most_rate = 768'000;

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

/// What libsndfile takes for a file: `read` as it is, or else `written`.
struct MemoryFile {
    std::string_view read;
    std::string written;
    sf_count_t place = 0;

    [[nodiscard]] sf_count_t size() const { return std::ssize(read) + std::ssize(written); }

    SoundFile open(int mode, SF_INFO& info) {
        static SF_VIRTUAL_IO calls{
            .get_filelen = [](void* file) { return static_cast<MemoryFile*>(file)->size(); },
            .seek =
                [](sf_count_t offset, int whence, void* file) {
                    auto& self = *static_cast<MemoryFile*>(file);
                    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.place : self.size();
                    return self.place = std::max<sf_count_t>(base + offset, 0);
                },
            .read =
                [](void* to, sf_count_t count, void* file) {
                    auto& self = *static_cast<MemoryFile*>(file);
                    const std::size_t start = std::min<std::size_t>(self.place, self.read.size());
                    const auto copied = static_cast<sf_count_t>(self.read.copy(static_cast<char*>(to), count, start));
                    self.place += copied;
                    return copied;
                },
            .write =
                [](const void* from, sf_count_t count, void* file) {
                    auto& self = *static_cast<MemoryFile*>(file);
                    self.written.resize(std::max(self.size(), self.place + count));
                    std::memcpy(&self.written[self.place], from, count);
                    self.place += count;
                    return count;
                },
            .tell = [](void* file) { return static_cast<MemoryFile*>(file)->place; }};
        return {sf_open_virtual(&calls, mode, &info, this), sf_close};
    }
};

/// How much of each channel goes to the left and to the right. The centre has the speech, so both sides get it.
std::vector<std::pair<float, float>> stereo_shares(const SF_INFO& info) {
    constexpr float half = std::numbers::sqrt2_v<float> / 2;
    // Ogg has the centre between the left and the right; the others have it third.
    const bool is_ogg = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG && info.channels != 4;
    std::vector<std::pair<float, float>> shares(info.channels, {half, half});
    shares[0] = {1, 0};
    shares[is_ogg ? 2 : 1] = {0, 1};
    return shares;
}

void check_length(std::size_t frames, int rate) {
    const double most = std::min(static_cast<double>(Recording::max_frames) / rate, Recording::max_seconds);
    if (static_cast<double>(frames) / rate > most) {
        throw Error(fmt::format("a sound at {} Hz may last at most {:.3g} minutes: cut it shorter", rate, most / 60));
    }
}

}  // namespace

std::int16_t quantised(float sample) {
    return static_cast<std::int16_t>(std::isnan(sample) ? 0
                                                        : std::lrint(std::clamp(sample * 32768, -32768.F, 32767.F)));
}

Samples decode_sound(const Blob& encoded, const Progress& progress) {
    MemoryFile memory{.read = encoded.view()};
    SF_INFO info{};
    const SoundFile file = memory.open(SFM_READ, info);
    if (!file) {
        throw Error("it is damaged, or is no WAV, AIFF, FLAC, Ogg or MP3 sound");
    }
    if (info.samplerate < least_rate || info.samplerate > most_rate) {
        throw Error(
            fmt::format("a sound has from {} to {} samples a second, not {}", least_rate, most_rate, info.samplerate));
    }
    // A stream may not say how long it is.
    const auto expected = static_cast<std::size_t>(info.frames == SF_COUNT_MAX ? 0 : info.frames);
    check_length(expected, info.samplerate);
    Samples samples{info.samplerate, std::min(info.channels, 2)};
    samples.items.reserve(expected * samples.channels);
    const auto shares = info.channels > 2 ? stereo_shares(info) : std::vector<std::pair<float, float>>();
    constexpr sf_count_t block = 4096;
    std::vector<float> read(block * info.channels);
    while (const sf_count_t count = sf_readf_float(file.get(), read.data(), block)) {
        const std::span<const float> got = std::span(read).first(count * info.channels);
        if (shares.empty()) {
            std::ranges::transform(got, std::back_inserter(samples.items), quantised);
        }
        for (std::size_t start = 0; !shares.empty() && start < got.size(); start += shares.size()) {
            float left = 0;
            float right = 0;
            for (std::size_t channel = 0; channel < shares.size(); ++channel) {
                left += shares[channel].first * got[start + channel];
                right += shares[channel].second * got[start + channel];
            }
            samples.items.insert(samples.items.end(), {quantised(left), quantised(right)});
        }
        check_length(samples.frame_count(), samples.rate);
        progress.report(std::min(static_cast<double>(samples.frame_count()) / static_cast<double>(expected + 1), 1.0));
    }
    if (samples.items.empty()) {
        throw Error("the sound has no samples");
    }
    return samples;
}

Recording make_recording(Blob encoded, const Progress& progress) {
    const Samples samples = decode_sound(encoded, progress);
    Recording recording{std::move(encoded), samples.seconds()};
    const std::size_t a_second = static_cast<std::size_t>(samples.rate) * samples.channels;
    const auto start_of = [&](std::size_t peak) { return peak * a_second / Recording::peaks_a_second; };
    for (std::size_t peak = 0; start_of(peak) < samples.items.size(); ++peak) {
        int loudest = 0;
        for (std::size_t k = start_of(peak); k < std::min(start_of(peak + 1), samples.items.size()); ++k) {
            loudest = std::max(loudest, std::abs(samples.items[k]));
        }
        recording.peaks.push_back(static_cast<std::uint8_t>((loudest * 255 + 16384) / 32768));
    }
    return recording;
}

std::string encode_wav(const Samples& samples) {
    MemoryFile memory;
    SF_INFO info{.samplerate = samples.rate, .channels = samples.channels, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SoundFile file = memory.open(SFM_WRITE, info);
    TOILE_ASSERT(file != nullptr);
    sf_write_short(file.get(), samples.items.data(), std::ssize(samples.items));
    file.reset();
    return std::move(memory.written);
}

}  // namespace toile
