#include "toile/scene/sound_part.h"

#include <cmath>

#include "make_kind.h"
#include "toile/core/weak_cache.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

float gain_at(const Scene& scene, const Object& stored, double time) {
    const Object object = object_at(scene, stored.id, time);
    return object.visible ? object.as<SoundPart>()->gain : 0;
}

}  // namespace

const Kind& SoundPart::kind() const {
    static const Kind sound = make_kind<SoundPart>("sound");
    return sound;
}

void SoundPart::validate() const {
    if (!recording) {
        throw Error("a sound needs a recording");
    }
}

double SoundPart::duration(const Scene& /*scene*/) const {
    return std::max(start + recording->seconds, 0.0);
}

std::vector<float> sound_peaks(const Scene& scene, double from, double to, int columns) {
    std::vector<float> loudness;
    const double each = (to - from) / columns;
    for (const Object* object : scene.all<SoundPart>()) {
        loudness.resize(std::max(columns, 0));
        const SoundPart& part = *object->as<SoundPart>();
        const std::vector<std::uint8_t>& peaks = part.recording->peaks;
        const auto peak_at = [&](double time, double rounding) {
            const double place = std::floor((time - part.start) * Recording::peaks_a_second + rounding);
            return peaks.begin() + static_cast<std::ptrdiff_t>(std::clamp<double>(place, 0, std::ssize(peaks)));
        };
        for (int column = 0; column < columns; ++column) {
            const double time = from + column * each;
            if (const auto first = peak_at(time, 0.001), end = peak_at(time + each, 0.999); first < end) {
                loudness[column] +=
                    static_cast<float>(*std::max_element(first, end)) / 255 * gain_at(scene, *object, time + each / 2);
            }
        }
    }
    std::ranges::for_each(loudness, [](float& peak) { peak = std::min(peak, 1.0F); });
    return loudness;
}

std::shared_ptr<const Samples> samples_of(const std::shared_ptr<const Recording>& recording) {
    static WeakCache<Recording, std::shared_ptr<const Samples>> decoded;
    return decoded.get(recording, [&] { return std::make_shared<const Samples>(decode_sound(recording->encoded)); });
}

Samples mixed_sound(const Scene& scene, double from, std::size_t frames, int rate, const Progress& progress) {
    // The keys of a gain are followed in straight lines of about 5 ms.
    constexpr std::size_t block = 256;
    const std::vector<const Object*> sounds = scene.all<SoundPart>();
    Samples mixed{rate, 2};
    mixed.items.reserve(2 * frames);
    std::vector<float> sum;
    for (std::size_t done = 0; done < frames; done += block) {
        const std::size_t count = std::min(block, frames - done);
        const double begins = from + static_cast<double>(done) / rate;
        const double ends = from + static_cast<double>(done + count) / rate;
        sum.assign(2 * count, 0);
        for (const Object* object : sounds) {
            const SoundPart& part = *object->as<SoundPart>();
            if (ends > part.start && begins < part.start + part.recording->seconds) {
                add_resampled(*samples_of(part.recording), begins - part.start, rate,
                              {gain_at(scene, *object, begins), gain_at(scene, *object, ends)}, sum);
            }
        }
        std::ranges::transform(sum, std::back_inserter(mixed.items), quantised);
        progress.report(static_cast<double>(done + count) / static_cast<double>(frames));
    }
    return mixed;
}

}  // namespace toile
