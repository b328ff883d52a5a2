#include "toile/motion/time_warp.h"

#include "toile/core/error.h"

namespace toile {
namespace {

double chord_after(const std::vector<Key>& keys, std::size_t k) {
    return (keys[k + 1].value - keys[k].value) / (keys[k + 1].time - keys[k].time);
}

bool is_within(const Channel& warp, double seen) {
    return !warp.keys.empty() && seen >= warp.keys.front().time && seen < warp.keys.back().time;
}

}  // namespace

Channel warp_through(std::vector<WarpPoint> points, bool eases) {
    std::ranges::sort(points);
    Channel warp;
    std::vector<Key>& keys = warp.keys;
    for (const auto& [seen, played] : points) {
        if (keys.empty() || seen > keys.back().time + same_moment) {
            keys.push_back({seen, played, 1, 1, Interpolation::cubic, Tangents::aligned});
        } else if (std::abs(played - keys.back().value) > 100 * same_moment) {
            throw Error("a warp cannot play two times at once");
        }
    }
    check_warp(warp);
    for (std::size_t k = 0; k < keys.size() && keys.size() > 1; ++k) {
        const double in = chord_after(keys, k == 0 ? 0 : k - 1);
        const double out = chord_after(keys, std::min(k, keys.size() - 2));
        // The harmonic mean is at most twice the lesser, so the warp never stalls between keys that rise.
        const double mean = in + out > 0 ? 2 * in * out / (in + out) : 0;
        const bool is_end = k == 0 || k + 1 == keys.size();
        keys[k].slope_in = keys[k].slope_out = is_end && eases ? std::min(1.0, 2 * mean) : mean;
    }
    return warp;
}

double warped(const Channel& warp, double seen) {
    if (warp.keys.empty() || is_within(warp, seen)) {
        return warp.keys.empty() ? seen : warp.at(seen);
    }
    const Key& end = seen < warp.keys.front().time ? warp.keys.front() : warp.keys.back();
    return end.value + seen - end.time;
}

double pace_of(const Channel& warp, double seen) {
    if (const auto key = warp.key_at(seen)) {
        return warp.keys[*key].slope_out;
    }
    return is_within(warp, seen) ? warp.slope_at(seen) : 1;
}

double unwarped(const Channel& warp, double played) {
    if (warp.keys.empty()) {
        return played;
    }
    const auto next = std::ranges::lower_bound(warp.keys, played, {}, &Key::value);
    if (next == warp.keys.begin() || next == warp.keys.end() || next->value == played) {
        const Key& end = next == warp.keys.end() ? warp.keys.back() : *next;
        return end.time + played - end.value;
    }
    double early = std::prev(next)->time;
    double late = next->time;
    for (int round = 0; round < 50; ++round) {
        const double middle = (early + late) / 2;
        (value_between(*std::prev(next), *next, middle) < played ? early : late) = middle;
    }
    return late;
}

void check_warp(const Channel& warp) {
    warp.validate();
    if (!std::ranges::is_sorted(warp.keys, {}, &Key::value)) {
        throw Error("a warp cannot run backwards: each later point must play a later time");
    }
}

void keep_rising(Channel& warp) {
    std::vector<Key>& keys = warp.keys;
    for (std::size_t k = 0; k + 1 < keys.size(); ++k) {
        keys[k + 1].value = std::max(keys[k + 1].value, keys[k].value);
        for (Key* key : {&keys[k], &keys[k + 1]}) {
            key->slope_in = key->slope_out = std::clamp(key->slope_out, 0.0, 3 * chord_after(keys, k));
        }
    }
}

Channel retimed(Channel channel, const Channel& warp) {
    for (const Key& point : warp.keys) {
        const auto next = std::ranges::upper_bound(channel.keys, point.value, {}, &Key::time);
        if (next != channel.keys.begin() && next != channel.keys.end() &&
            std::prev(next)->leaves != Interpolation::step) {
            channel.split(point.value);
        }
    }
    for (Key& key : channel.keys) {
        key.time = unwarped(warp, key.time);
        const double pace = pace_of(warp, key.time);
        key.slope_in *= pace;
        key.slope_out *= pace;
    }
    // A key stays automatic where that gives the slope that it should have.
    Channel automatic = channel;
    automatic.settle();
    for (std::size_t k = 0; k < channel.keys.size() && automatic.keys.size() == channel.keys.size(); ++k) {
        if (std::abs(automatic.keys[k].slope_out - channel.keys[k].slope_out) > 1e-9) {
            channel.keys[k].tangents = Tangents::aligned;
        }
    }
    channel.settle();
    return channel;
}

}  // namespace toile
