#include "toile/motion/channel.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "toile/core/error.h"

namespace toile {
namespace {

double chord(const Key& from, const Key& to) {
    return (to.value - from.value) / (to.time - from.time);
}

/// The slope of the chord between its neighbours, held to Fritsch and Carlson's bound for a monotone cubic.
double automatic_slope(const std::vector<Key>& keys, std::size_t k) {
    if (k == 0 || k + 1 == keys.size()) {
        return 0;
    }
    const double in = chord(keys[k - 1], keys[k]);
    const double out = chord(keys[k], keys[k + 1]);
    const double bound = in * out <= 0 ? 0 : 3 * std::min(std::abs(in), std::abs(out));
    return std::clamp(chord(keys[k - 1], keys[k + 1]), -bound, bound);
}

void set_slopes(std::vector<Key>& keys, std::size_t first, std::size_t end) {
    for (std::size_t k = first; k < std::min(end, keys.size()); ++k) {
        if (keys[k].tangents == Tangents::automatic) {
            keys[k].slope_in = keys[k].slope_out = automatic_slope(keys, k);
        }
    }
}

std::size_t first_from(const std::vector<Key>& keys, double time) {
    return std::ranges::lower_bound(keys, time - same_moment, {}, &Key::time) - keys.begin();
}

struct Reading {
    double value = 0;
    double slope = 0;
};

Reading read_within(const std::vector<Key>& keys, double time) {
    // Frames' times are rounded, and a step must still fall on its own frame.
    const auto next = std::ranges::upper_bound(keys, time + same_moment, {}, &Key::time);
    if (next == keys.end()) {
        return {keys.back().value, 0};
    }
    const Key& from = *std::prev(next);
    time = std::max(time, from.time);
    return {value_between(from, *next, time), slope_between(from, *next, time)};
}

Reading read(const Channel& channel, double time) {
    const std::vector<Key>& keys = channel.keys;
    const bool early = time < keys.front().time;
    if (!early && time < keys.back().time) {
        return read_within(keys, time);
    }
    const Key& end = early ? keys.front() : keys.back();
    const Beyond beyond = early ? channel.before : channel.after;
    if (beyond == Beyond::hold || keys.size() == 1) {
        return {end.value, 0};
    }
    if (beyond == Beyond::linear) {
        const std::size_t piece = early ? 0 : keys.size() - 2;
        const double slope = slope_between(keys[piece], keys[piece + 1], end.time);
        return {end.value + slope * (time - end.time), slope};
    }
    const double period = keys.back().time - keys.front().time;
    const double rounds = std::floor((time - keys.front().time) / period);
    Reading reading = read_within(keys, time - rounds * period);
    reading.value += beyond == Beyond::accumulate ? rounds * (keys.back().value - keys.front().value) : 0;
    return reading;
}

}  // namespace

double value_between(const Key& from, const Key& to, double time) {
    const double span = to.time - from.time;
    const double t = (time - from.time) / span;
    if (from.leaves != Interpolation::cubic) {
        return from.leaves == Interpolation::step ? from.value : std::lerp(from.value, to.value, t);
    }
    return from.value + t * t * (3 - 2 * t) * (to.value - from.value) +
           span * t * (1 - t) * ((1 - t) * from.slope_out - t * to.slope_in);
}

double slope_between(const Key& from, const Key& to, double time) {
    if (from.leaves != Interpolation::cubic) {
        return from.leaves == Interpolation::step ? 0 : chord(from, to);
    }
    const double t = (time - from.time) / (to.time - from.time);
    return 6 * t * (1 - t) * chord(from, to) + (1 - t) * (1 - 3 * t) * from.slope_out + t * (3 * t - 2) * to.slope_in;
}

double Channel::at(double time) const {
    return keys.empty() ? std::numeric_limits<double>::quiet_NaN() : read(*this, time).value;
}

double Channel::slope_at(double time) const {
    return keys.empty() ? 0 : read(*this, time).slope;
}

std::optional<std::size_t> Channel::key_at(double time) const {
    const std::size_t k = first_from(keys, time);
    return k < keys.size() && keys[k].time <= time + same_moment ? std::optional(k) : std::nullopt;
}

void Channel::set(const Key& key) {
    const std::size_t k = first_from(keys, key.time);
    if (key_at(key.time)) {
        keys[k] = key;
    } else {
        keys.insert(keys.begin() + static_cast<std::ptrdiff_t>(k), key);
    }
    set_slopes(keys, k == 0 ? 0 : k - 1, k + 2);
}

void Channel::set_value(double time, double value, Interpolation leaves) {
    Key key{.time = time, .leaves = leaves};
    if (const auto found = key_at(time)) {
        key = keys[*found];
    } else if (!keys.empty()) {
        key.leaves = keys[std::max<std::size_t>(first_from(keys, time), 1) - 1].leaves;
    }
    key.value = value;
    set(key);
}

void Channel::split(double time) {
    if (keys.empty() || key_at(time)) {
        return;
    }
    const std::size_t next = first_from(keys, time);
    const Reading here = read(*this, time);
    // Automatic neighbours would lean towards the new key.
    for (std::size_t k = next == 0 ? 0 : next - 1; k < std::min(next + 1, keys.size()); ++k) {
        keys[k].tangents = keys[k].tangents == Tangents::automatic ? Tangents::aligned : keys[k].tangents;
    }
    const bool outside = next == 0 || next == keys.size();
    if (outside) {
        Key& end = next == 0 ? keys.front() : keys.back();
        (next == 0 ? end.slope_in : end.slope_out) = here.slope;
        end.tangents = end.slope_in == end.slope_out ? end.tangents : Tangents::broken;
    }
    set({time, here.value, here.slope, here.slope, keys[next == 0 ? 0 : next - 1].leaves, Tangents::aligned});
}

std::size_t Channel::erase(double from, double to) {
    const std::size_t count = std::erase_if(
        keys, [&](const Key& key) { return key.time >= from - same_moment && key.time <= to + same_moment; });
    set_slopes(keys, 0, keys.size());
    return count;
}

void Channel::settle() {
    if (!std::ranges::is_sorted(keys, {}, &Key::time)) {
        std::ranges::stable_sort(keys, {}, &Key::time);
    }
    std::size_t kept = 0;
    for (const Key& key : keys) {
        kept += kept > 0 && key.time - keys[kept - 1].time <= same_moment ? 0 : 1;
        keys[kept - 1] = key;
    }
    keys.resize(kept);
    set_slopes(keys, 0, keys.size());
}

void Channel::validate() const {
    if (keys.size() > max_keys) {
        throw Error(fmt::format("a curve holds at most {} keys", max_keys));
    }
    double last = -std::numeric_limits<double>::infinity();
    for (const Key& key : keys) {
        if (!(std::abs(key.time) <= latest_key)) {
            throw Error(fmt::format("a key must lie within {:g} seconds of the start", latest_key));
        }
        if (!(key.time > last)) {
            throw Error("the keys of a curve are out of order");
        }
        if (!(std::abs(key.value) + std::abs(key.slope_in) + std::abs(key.slope_out) < 1e20)) {
            throw Error("a key's value and slopes must be finite");
        }
        if (static_cast<std::size_t>(key.leaves) >= enum_names(key.leaves).size() ||
            static_cast<std::size_t>(key.tangents) >= enum_names(key.tangents).size()) {
            throw Error("a key is of an unknown kind");
        }
        last = key.time;
    }
}

}  // namespace toile
