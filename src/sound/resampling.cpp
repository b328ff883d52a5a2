#include <cmath>
#include <numbers>

#include "toile/sound/sound.h"

namespace toile {
namespace {

/// The zeros of the sinc on each side of a sample.
constexpr int lobes = 8;
constexpr int steps_a_lobe = 256;

/// Lanczos's kernel.
float kernel(double distance) {
    static const std::vector<float> table = [] {
        const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); };
        std::vector<float> made(std::size_t{lobes + 2} * steps_a_lobe);
        for (int k = 0; k < lobes * steps_a_lobe; ++k) {
            const double x = static_cast<double>(k) / steps_a_lobe;
            made[k] = static_cast<float>(sinc(x) * sinc(x / lobes));
        }
        return made;
    }();
    const double place = std::abs(distance) * steps_a_lobe;
    const auto before = static_cast<std::size_t>(place);
    return table[before] +
           static_cast<float>(place - static_cast<double>(before)) * (table[before + 1] - table[before]);
}

}  // namespace

void add_resampled(const Samples& samples, double from, int rate, std::pair<float, float> gains,
                   std::span<float> stereo) {
    const double step = static_cast<double>(samples.rate) / rate;
    // Going down in rate, the kernel widens, and so leaves out what the new rate cannot hold.
    const double width = std::max(step, 1.0);
    const auto last = static_cast<double>(samples.frame_count()) - 1;
    const std::size_t frames = stereo.size() / 2;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const double centre = from * samples.rate + static_cast<double>(frame) * step;
        const auto first = static_cast<std::ptrdiff_t>(std::max(std::ceil(centre - lobes * width), 0.0));
        const auto end = static_cast<std::ptrdiff_t>(std::min(std::floor(centre + lobes * width), last)) + 1;
        float left = 0;
        float right = 0;
        for (std::ptrdiff_t k = first; k < end; ++k) {
            const float weight = kernel((static_cast<double>(k) - centre) / width);
            left += weight * static_cast<float>(samples.items[k * samples.channels]);
            right += weight * static_cast<float>(samples.items[(k + 1) * samples.channels - 1]);
        }
        const float share = static_cast<float>(frame) / static_cast<float>(frames);
        const float gain = std::lerp(gains.first, gains.second, share) / static_cast<float>(32768 * width);
        stereo[2 * frame] += gain * left;
        stereo[2 * frame + 1] += gain * right;
    }
}

}  // namespace toile
