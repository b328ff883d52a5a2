#include "toile/sound/sound.h"

#include <gmock/gmock.h>
#include <sndfile.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "support/files.h"
#include "toile/core/files.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

constexpr double full_turn = 2 * std::numbers::pi;

/// Half a second in which one channel has a tone of 440 Hz at half of full scale.
Blob tone_file(int format, int rate, int channels, int sounding = 0) {
    const ScratchFolder folder;
    SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
    SNDFILE* file = sf_open((folder / "tone").c_str(), SFM_WRITE, &info);
    std::vector<float> items(static_cast<std::size_t>(rate / 2) * channels);
    for (int frame = 0; frame < rate / 2; ++frame) {
        items[frame * channels + sounding] = static_cast<float>(0.5 * std::sin(full_turn * 440 * frame / rate));
    }
    sf_write_float(file, items.data(), std::ssize(items));
    sf_close(file);
    return Blob::of(read_file(folder / "tone"));
}

/// The amplitude and phase of one pitch in one channel, over 0.25 s from 0.1 s on.
std::complex<double> pitch_in(const auto& items, int rate, int channels, int channel, double hertz) {
    std::complex<double> sum;
    const int count = rate / 4;
    for (int frame = rate / 10; frame < rate / 10 + count; ++frame) {
        sum += std::polar(2.0 / count, -full_turn * hertz * frame / rate) *
               static_cast<double>(items[frame * channels + channel]);
    }
    return sum;
}

double loudness(const Samples& samples, int channel) {
    return std::abs(pitch_in(samples.items, samples.rate, samples.channels, channel, 440)) / 32768;
}

TEST(Sound, IsTheSameToneInEveryFormatRateAndDepth) {
    const std::array<std::array<int, 3>, 10> files{{{SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 8000, 1},
                                                    {SF_FORMAT_WAV | SF_FORMAT_ULAW, 8000, 1},
                                                    {SF_FORMAT_WAV | SF_FORMAT_PCM_24, 96'000, 2},
                                                    {SF_FORMAT_WAVEX | SF_FORMAT_PCM_32, 22'050, 2},
                                                    {SF_FORMAT_WAV | SF_FORMAT_FLOAT, 44'100, 2},
                                                    {SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 44'100, 1},
                                                    {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 48'000, 2},
                                                    {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44'100, 2},
                                                    {SF_FORMAT_OGG | SF_FORMAT_OPUS, 48'000, 1},
                                                    {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44'100, 2}}};
    for (const auto& [format, rate, channels] : files) {
        SCOPED_TRACE(format);
        const Blob file = tone_file(format, rate, channels);
        const Samples samples = decode_sound(file);
        ASSERT_NEAR(samples.seconds(), 0.5, 0.03);
        EXPECT_NEAR(loudness(samples, 0), 0.5, 0.02);
        EXPECT_NEAR(loudness(samples, channels - 1), channels == 1 ? 0.5 : 0, 0.02);
        EXPECT_NEAR(make_recording(file).peaks.at(Recording::peaks_a_second / 4), 128, 10);
    }
}

TEST(Sound, TheCentreOfSixChannelsGoesToBothSides) {
    for (const auto& [format, centre] :
         {std::pair(SF_FORMAT_WAV | SF_FORMAT_PCM_16, 2), {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 1}}) {
        const Samples samples = decode_sound(tone_file(format, 48'000, 6, centre));
        ASSERT_EQ(samples.channels, 2);
        EXPECT_NEAR(loudness(samples, 0), 0.5 / std::numbers::sqrt2, 0.02);
        EXPECT_NEAR(loudness(samples, 1), 0.5 / std::numbers::sqrt2, 0.02);
    }
}

TEST(Sound, AFileThatIsCutOffKeepsWhatItHas) {
    const Blob whole = tone_file(SF_FORMAT_WAV | SF_FORMAT_PCM_16, 8000, 1);
    EXPECT_NEAR(decode_sound(Blob::of(std::string(whole.view().substr(0, 4044)))).seconds(), 0.25, 1e-3);
}

TEST(Sound, BadFilesAreRefusedWithTheCause) {
    const auto refusal = [](std::string bytes) {
        return error_of([&] { std::ignore = decode_sound(Blob::of(std::move(bytes))); });
    };
    EXPECT_THAT(refusal(""), HasSubstr("is no WAV"));
    EXPECT_THAT(refusal("Once more, with feeling"), HasSubstr("is no WAV"));
    EXPECT_THAT(refusal(encode_wav({})), HasSubstr("no samples"));
    EXPECT_THAT(refusal(encode_wav({.rate = 50, .items = {1, 2}})), HasSubstr("samples a second"));
    EXPECT_THAT(refusal(encode_wav({.rate = 1000, .items = std::vector<std::int16_t>(3'601'000)})),
                HasSubstr("at most 60 minutes"));
}

TEST(Sound, AWavFileGivesBackEverySample) {
    const Samples samples{22'050, 2, {0, 1, -32768, 32767, 1234, -4321}};
    const Samples read = decode_sound(Blob::of(encode_wav(samples)));
    EXPECT_EQ(read.rate, samples.rate);
    EXPECT_EQ(read.items, samples.items);
}

TEST(Resampling, KeepsPitchLevelAndTimeAndAddsNoOtherPitch) {
    for (const int rate : {8000, 44'100, 48'000, 96'000}) {
        std::vector<float> stereo(48'000);
        add_resampled(decode_sound(tone_file(SF_FORMAT_WAV | SF_FORMAT_PCM_16, rate, 1)), 0.0125, 48'000, {1, 1},
                      stereo);
        for (int frame = 0; frame < 20'000; frame += 7) {
            ASSERT_NEAR(stereo[2 * frame + 1], 0.5 * std::sin(full_turn * 440 * (0.0125 + frame / 48'000.0)), 1e-3)
                << rate;
        }
    }
}

TEST(Resampling, LeavesOutWhatTheLowerRateCannotHold) {
    Samples squeal{96'000, 1};
    for (int frame = 0; frame < 48'000; ++frame) {
        squeal.items.push_back(quantised(static_cast<float>(0.9 * std::sin(full_turn * 40'000 * frame / 96'000))));
    }
    std::vector<float> stereo(48'000);
    add_resampled(squeal, 0, 48'000, {1, 1}, stereo);
    EXPECT_LT(std::abs(pitch_in(stereo, 48'000, 2, 0, 8000)), 1e-3);
}

}  // namespace
}  // namespace toile::testing
