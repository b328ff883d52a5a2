#include "toile/tools/sound_feed.h"

#include <cmath>

namespace toile {
namespace {

/// A timeline that is further than this from the clock, in seconds, has jumped or waited.
constexpr double slack = 0.06;
constexpr double scrub_seconds = 0.09;
constexpr double fade_seconds = 0.005;

}  // namespace

SoundFeed::Helping SoundFeed::play(const Scene& scene, double time, double clock, std::size_t room) {
    const auto given_until = [this] { return last_->began + static_cast<double>(last_->given) / rate_; };
    const bool restart =
        !last_ || std::abs(time - last_->began - (clock - last_->clock)) > slack || given_until() < time;
    if (restart) {
        last_ = Run{time, clock};
    }
    const double from = given_until();
    const auto wanted = static_cast<std::size_t>(std::max(std::round((time + lead - from) * rate_), 0.0));
    const std::size_t frames = restart ? wanted : std::min(wanted, room);
    last_->given += frames;
    return {restart, mixed_sound(scene, from, frames, rate_)};
}

SoundFeed::Helping SoundFeed::scrub(const Scene& scene, double time) {
    stop();
    const auto frames = static_cast<std::size_t>(scrub_seconds * rate_);
    Samples samples = mixed_sound(scene, time, frames, rate_);
    // Cut off sharply, it would click.
    for (std::size_t item = 0; item < samples.items.size(); ++item) {
        const std::size_t from_edge = std::min(item / 2, frames - 1 - item / 2);
        const double fade = std::min(static_cast<double>(from_edge) / (fade_seconds * rate_), 1.0);
        samples.items[item] = static_cast<std::int16_t>(samples.items[item] * fade);
    }
    // A device may wait until it holds a good deal.
    samples.items.resize(2 * static_cast<std::size_t>(lead * rate_));
    return {true, std::move(samples)};
}

}  // namespace toile
