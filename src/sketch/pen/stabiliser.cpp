#include "pen/stabiliser.h"

#include <cmath>

namespace toile::sketch {
namespace {

// Lengths are in reaches.
constexpr double least_step = 1.0 / 24;
constexpr double corner_spacing = 0.75;
/// A point depends on corners within a reach, each of those on its rivals, and each rival on a reach of the path.
constexpr double influence = 2 + corner_spacing;

constexpr float corner_turn = radians(55);
constexpr int taps = 12;

float angle_between(const Vec3& a, const Vec3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b));
}

}  // namespace

void Stabiliser::add(const Point& sample, float step) {
    const std::size_t count = samples_.size();
    const double way = count == 0 ? 0 : ways_.back() + step;
    if (count >= 2 && ways_[count - 1] - ways_[count - 2] < least_step * reach_) {
        samples_.pop_back();
        ways_.pop_back();
    }
    samples_.push_back(sample);
    ways_.push_back(way);
}

std::size_t Stabiliser::add_news(std::vector<Point>& line) {
    if (samples_.empty()) {
        return 0;
    }
    for (; recent_ < settled_ && ways_[recent_ + 1] < ways_[settled_] - influence * reach_; ++recent_) {
    }
    const std::vector<double> pins = reach_ > 0 ? pins_from(ways_[settled_] - reach_) : std::vector<double>();
    for (std::size_t sample = settled_; sample < samples_.size(); ++sample) {
        line.push_back(samples_[sample]);
        if (reach_ > 0) {
            line.back().spot.at = smoothed(sample, pins);
        }
    }
    // The latest sample may yet be replaced.
    for (; settled_ + 1 < samples_.size() && ways_[settled_] + influence * reach_ <= ways_[ways_.size() - 2];
         ++settled_) {
    }
    return samples_.size() - settled_;
}

Vec3 Stabiliser::place_at(double way) const {
    const auto recent = ways_.begin() + static_cast<std::ptrdiff_t>(recent_);
    const std::size_t next = std::upper_bound(recent, ways_.end(), way) - ways_.begin();
    if (next == recent_ || next == ways_.size()) {
        return samples_[next == recent_ ? next : next - 1].spot.at;
    }
    const auto share = static_cast<float>((way - ways_[next - 1]) / (ways_[next] - ways_[next - 1]));
    return samples_[next - 1].spot.at + share * (samples_[next].spot.at - samples_[next - 1].spot.at);
}

/// The turn at a corner, and 0 elsewhere. An arc turns half as much over half the way, and a corner just as much.
float Stabiliser::sharpness(std::size_t sample) const {
    const double way = ways_[sample];
    if (std::min(way, ways_.back() - way) < reach_ / 2) {
        return 0;
    }
    const Vec3& place = samples_[sample].spot.at;
    const auto turn_over = [&](double span) {
        return angle_between(place - place_at(way - span), place_at(way + span) - place);
    };
    const float turn = turn_over(reach_);
    return turn > corner_turn && turn_over(reach_ / 2) > 0.72F * turn ? turn : 0;
}

/// The ways to the two ends, and to the corners between from `way` on.
std::vector<double> Stabiliser::pins_from(double way) const {
    std::vector<float> turns(samples_.size() - recent_);
    for (std::size_t sample = recent_; sample < samples_.size(); ++sample) {
        turns[sample - recent_] = ways_[sample] >= way - corner_spacing * reach_ ? sharpness(sample) : 0;
    }
    std::vector<double> pins{0};
    for (std::size_t sample = recent_; sample < samples_.size(); ++sample) {
        const float turn = turns[sample - recent_];
        bool sharpest = turn > 0 && ways_[sample] >= way;
        for (std::size_t rival = recent_; sharpest && rival < samples_.size(); ++rival) {
            sharpest =
                turns[rival - recent_] <= turn || std::abs(ways_[rival] - ways_[sample]) > corner_spacing * reach_;
        }
        if (sharpest) {
            pins.push_back(ways_[sample]);
        }
    }
    pins.push_back(ways_.back());
    return pins;
}

Vec3 Stabiliser::smoothed(std::size_t sample, std::span<const double> pins) const {
    static const std::array<float, taps> weights = [] {
        std::array<float, taps> bell{};
        for (int tap = 0; tap < taps; ++tap) {
            bell[tap] = smoothstep(taps + 1, 0, static_cast<float>(tap + 1)) / (taps + 1);
        }
        return bell;
    }();
    const double way = ways_[sample];
    const Vec3& place = samples_[sample].spot.at;
    const auto next = std::ranges::lower_bound(pins, way);
    if (*next == way) {
        return place;
    }
    const double span = std::min(reach_, *next - next[-1]);
    const auto offset_at = [&](double other) -> Vec3 {
        const double pin = std::clamp(other, next[-1], *next);
        return pin == other ? Vec3(place_at(other) - place)
                            : Vec3(2 * (place_at(pin) - place) - (place_at(2 * pin - other) - place));
    };
    Vec3 move = Vec3::Zero();
    for (int tap = 0; tap < taps; ++tap) {
        const double apart = span * (tap + 1) / (taps + 1);
        move += weights[tap] * (offset_at(way - apart) + offset_at(way + apart));
    }
    return place + move;
}

}  // namespace toile::sketch
