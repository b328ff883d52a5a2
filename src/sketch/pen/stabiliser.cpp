#include "pen/stabiliser.h"

#include <cmath>

#include "angles.h"

namespace toile::sketch {
namespace {

// Lengths are in reaches.
constexpr double least_step = 1.0 / 24;
constexpr double corner_spacing = 0.75;
/// A point depends on corners within a reach, each of those on its rivals, and each rival on a reach of the path.
constexpr double influence = 2 + corner_spacing;

constexpr float corner_turn = radians(55);
constexpr int taps = 12;

}  // namespace

void Stabiliser::add(const Point& sample, float step) {
    const std::size_t count = knots_.size();
    const double way = count == 0 ? 0 : ways_.back() + step;
    if (count >= 2 && ways_[count - 1] - ways_[count - 2] < least_step * reach_) {
        pass({knots_.back(), ways_.back()});
        knots_.pop_back();
        ways_.pop_back();
    }
    knots_.push_back(sample);
    ways_.push_back(way);
}

void Stabiliser::pass(const Passed& passed) {
    const bool follows_one = !passed_.empty() && passed_.back().way > ways_[ways_.size() - 2];
    if (!follows_one || (passed.way - passed_.back().way) * most_between_ >= least_step * reach_) {
        passed_.push_back(passed);
    } else if (passed.sample.width > passed_.back().sample.width) {
        passed_.back().sample = passed.sample;
    }
}

void Stabiliser::forget_the_settled() {
    std::ptrdiff_t old = 0;
    for (; old < std::ssize(ways_) - 1 && ways_[old + 1] < ways_[settled_] - influence * reach_; ++old) {
    }
    knots_.erase(knots_.begin(), knots_.begin() + old);
    ways_.erase(ways_.begin(), ways_.begin() + old);
    settled_ -= old;
}

std::size_t Stabiliser::add_news(std::vector<Point>& line) {
    if (knots_.empty()) {
        return 0;
    }
    forget_the_settled();
    const std::vector<double> pins = reach_ > 0 ? pins_from(ways_[settled_] - reach_) : std::vector<double>();
    std::size_t firm = line.size();
    auto passed = passed_.begin();
    auto first_loose = passed;
    Vec3 before = settled_place_;
    for (std::size_t knot = settled_; knot < knots_.size(); ++knot) {
        const Vec3 place = reach_ > 0 ? smoothed(knot, pins) : knots_[knot].spot.at;
        for (; passed != passed_.end() && passed->way < ways_[knot]; ++passed) {
            const auto share = static_cast<float>((passed->way - ways_[knot - 1]) / (ways_[knot] - ways_[knot - 1]));
            line.emplace_back(passed->sample).spot.at = before + share * (place - before);
        }
        line.emplace_back(knots_[knot]).spot.at = place;
        before = place;
        if (knot + 1 < knots_.size() && ways_[knot] + influence * reach_ <= ways_[ways_.size() - 2]) {
            settled_ = knot + 1;
            settled_place_ = place;
            firm = line.size();
            first_loose = passed;
        }
    }
    passed_.erase(passed_.begin(), first_loose);
    return line.size() - firm;
}

Vec3 Stabiliser::place_at(double way) const {
    const std::size_t next = std::ranges::upper_bound(ways_, way) - ways_.begin();
    if (next == 0 || next == ways_.size()) {
        return knots_[next == 0 ? 0 : next - 1].spot.at;
    }
    const auto share = static_cast<float>((way - ways_[next - 1]) / (ways_[next] - ways_[next - 1]));
    return knots_[next - 1].spot.at + share * (knots_[next].spot.at - knots_[next - 1].spot.at);
}

/// The turn at a corner, and 0 elsewhere. An arc turns half as much over half the way, and a corner just as much.
float Stabiliser::sharpness(std::size_t knot) const {
    const double way = ways_[knot];
    if (std::min(way, ways_.back() - way) < reach_ / 2) {
        return 0;
    }
    const Vec3& place = knots_[knot].spot.at;
    const auto turn_over = [&](double span) {
        return angle_between(place - place_at(way - span), place_at(way + span) - place);
    };
    const float turn = turn_over(reach_);
    return turn > corner_turn && turn_over(reach_ / 2) > 0.72F * turn ? turn : 0;
}

/// The ways to the two ends, and to the corners between from `way` on.
std::vector<double> Stabiliser::pins_from(double way) const {
    std::vector<float> turns(knots_.size());
    for (std::size_t knot = 0; knot < knots_.size(); ++knot) {
        turns[knot] = ways_[knot] >= way - corner_spacing * reach_ ? sharpness(knot) : 0;
    }
    std::vector<double> pins{0};
    for (std::size_t knot = 0; knot < knots_.size(); ++knot) {
        const float turn = turns[knot];
        bool sharpest = turn > 0 && ways_[knot] >= way;
        for (std::size_t rival = 0; sharpest && rival < knots_.size(); ++rival) {
            sharpest = turns[rival] <= turn || std::abs(ways_[rival] - ways_[knot]) > corner_spacing * reach_;
        }
        if (sharpest) {
            pins.push_back(ways_[knot]);
        }
    }
    pins.push_back(ways_.back());
    return pins;
}

Vec3 Stabiliser::smoothed(std::size_t knot, std::span<const double> pins) const {
    static const std::array<float, taps> weights = [] {
        std::array<float, taps> bell{};
        for (int tap = 0; tap < taps; ++tap) {
            bell[tap] = smoothstep(taps + 1, 0, static_cast<float>(tap + 1)) / (taps + 1);
        }
        return bell;
    }();
    const double way = ways_[knot];
    const Vec3& place = knots_[knot].spot.at;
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
