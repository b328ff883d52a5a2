#include "toile/motion/key_edits.h"

#include <cmath>
#include <numeric>

namespace toile {
namespace {

/// No key is added nearer to another than this, in seconds.
constexpr double shortest_piece = 0.004;

/// A property's curves seen through a map.
class Mapping {
public:
    Mapping(const PropertyKeys& property, const Numbers& unkeyed, const NumberMap& map, double tolerance)
        : property_(property), unkeyed_(unkeyed), map_(map), tolerance_(tolerance) {
        for (const Channel& channel : property.channels) {
            std::ranges::transform(channel.keys, std::back_inserter(times_), &Key::time);
            leader_ = leader_ == nullptr || channel.keys.size() > leader_->keys.size() ? &channel : leader_;
        }
        std::ranges::sort(times_);
        times_.erase(std::unique(times_.begin(), times_.end(), [](double a, double b) { return b - a <= same_moment; }),
                     times_.end());
    }

    [[nodiscard]] std::optional<PropertyKeys> channel_by_channel() const {
        constexpr double probe = 0.125;
        const Numbers base = given(times_.front());
        const Numbers mapped = map_(base, {});
        PropertyKeys result{std::vector<Channel>(mapped.size())};
        for (std::size_t n = 0; n < base.size(); ++n) {
            Numbers moved = base;
            moved[n] += probe;
            const Numbers there = map_(moved, mapped);
            for (std::size_t m = 0; m < mapped.size(); ++m) {
                double factor = (there[m] - mapped[m]) / probe;
                factor = std::abs(std::abs(factor) - 1) < 1e-4 ? std::round(factor) : factor;
                if (std::abs(factor) > 1e-5 && !property_.channels[n].keys.empty()) {
                    const double shift = mapped[m] - factor * base[n];
                    std::vector<std::size_t> all(property_.channels[n].keys.size());
                    std::iota(all.begin(), all.end(), 0);
                    result.channels[m] = property_.channels[n];
                    move_keys(result.channels[m], all,
                              {.raise = std::abs(shift) < 1e-6 ? 0 : shift, .value_scale = factor});
                }
            }
        }
        for (std::size_t k = 0; k < times_.size(); ++k) {
            const double between = std::lerp(times_[k], times_[std::min(k + 1, times_.size() - 1)], 0.37);
            if (!agrees(result, mapped, times_[k]) || !agrees(result, mapped, between)) {
                return std::nullopt;
            }
        }
        return result.key_count() > 0 && agrees_beyond(result, mapped) ? std::optional(result) : std::nullopt;
    }

    [[nodiscard]] std::optional<PropertyKeys> mixed() const {
        const Numbers first = map_(given(times_.front()), {});
        PropertyKeys result{std::vector<Channel>(first.size(), {.before = leader_->before, .after = leader_->after})};
        append(result, keys_at(times_.front(), first));
        for (const double time : std::span(times_).subspan(1)) {
            extend(result, time);
        }
        return agrees_beyond(result, first) ? std::optional(result) : std::nullopt;
    }

private:
    [[nodiscard]] static Numbers filled(Numbers numbers, const Numbers& otherwise) {
        for (std::size_t n = 0; n < numbers.size(); ++n) {
            numbers[n] = std::isnan(numbers[n]) ? otherwise[n] : numbers[n];
        }
        return numbers;
    }

    [[nodiscard]] Numbers given(double time) const { return filled(property_.at(time), unkeyed_); }

    [[nodiscard]] bool agrees(const PropertyKeys& result, const Numbers& otherwise, double time) const {
        const Numbers made = filled(result.at(time), otherwise);
        return std::ranges::equal(made, map_(given(time), made),
                                  [this](double a, double b) { return std::abs(a - b) <= tolerance_; });
    }

    [[nodiscard]] bool agrees_beyond(const PropertyKeys& result, const Numbers& otherwise) const {
        const double period = times_.back() - times_.front();
        return std::ranges::all_of(std::array{0.31, 0.77, 1.53, 2.19}, [&](double rounds) {
            return agrees(result, otherwise, times_.back() + rounds * period) &&
                   agrees(result, otherwise, std::max(times_.front() - rounds * period, 0.0));
        });
    }

    /// The slopes of the mapped curves at `time`, where those of the given ones are as at `sloped`.
    [[nodiscard]] Numbers slopes(double time, double sloped, const Numbers& mapped) const {
        Numbers rates;
        double fastest = 1e-9;
        for (const Channel& channel : property_.channels) {
            rates.push_back(channel.slope_at(sloped));
            fastest = std::max(fastest, std::abs(rates.back()));
        }
        const double step = 0.004 / fastest;
        Numbers ahead = given(time);
        Numbers behind = ahead;
        for (std::size_t n = 0; n < rates.size(); ++n) {
            ahead[n] += step * rates[n];
            behind[n] -= step * rates[n];
        }
        Numbers change = map_(ahead, mapped);
        std::ranges::transform(change, map_(behind, mapped), change.begin(),
                               [step](double a, double b) { return (a - b) / (2 * step); });
        return change;
    }

    [[nodiscard]] std::vector<Key> keys_at(double time, const Numbers& mapped) const {
        const Numbers in = slopes(time, time - 1.5 * same_moment, mapped);
        const Numbers out = slopes(time, time, mapped);
        const auto next = std::ranges::upper_bound(leader_->keys, time + same_moment, {}, &Key::time);
        const Interpolation leaves = (next == leader_->keys.begin() ? next : std::prev(next))->leaves;
        std::vector<Key> keys(mapped.size());
        for (std::size_t m = 0; m < mapped.size(); ++m) {
            const bool smooth = std::abs(in[m] - out[m]) < 2e-3 * (1 + std::abs(out[m]));
            keys[m] = {time, mapped[m], smooth ? out[m] : in[m], out[m], leaves};
            keys[m].tangents = smooth ? Tangents::aligned : Tangents::broken;
        }
        return keys;
    }

    static void append(PropertyKeys& result, const std::vector<Key>& keys) {
        for (std::size_t m = 0; m < keys.size(); ++m) {
            result.channels[m].keys.push_back(keys[m]);
        }
    }

    /// In small steps, so that a spin keeps its count of turns.
    [[nodiscard]] Numbers followed(const PropertyKeys& result, double from, double to) const {
        Numbers mapped;
        for (const Channel& channel : result.channels) {
            mapped.push_back(channel.keys.back().value);
        }
        double change = 0;
        const Numbers start = given(from);
        const Numbers end = given(to);
        for (std::size_t n = 0; n < start.size(); ++n) {
            change += std::abs(end[n] - start[n]);
        }
        const int steps = 2 + static_cast<int>(std::min(4 * change, 1e4));
        for (int step = 1; step <= steps; ++step) {
            mapped = map_(given(std::lerp(from, to, static_cast<double>(step) / steps)), mapped);
        }
        return mapped;
    }

    void extend(PropertyKeys& result, double to) const {
        const double from = result.channels.front().keys.back().time;
        const auto follows = [&] {
            return std::ranges::all_of(std::array{0.2, 0.5, 0.8},
                                       [&](double share) { return agrees(result, {}, std::lerp(from, to, share)); });
        };
        append(result, keys_at(to, followed(result, from, to)));
        if (follows()) {
            return;
        }
        for (Channel& channel : result.channels) {
            channel.keys[channel.keys.size() - 2].leaves = Interpolation::cubic;
        }
        if (to - from > 2 * shortest_piece && !follows()) {
            for (Channel& channel : result.channels) {
                channel.keys.pop_back();
            }
            extend(result, std::midpoint(from, to));
            extend(result, to);
        }
    }

    const PropertyKeys& property_;
    const Numbers& unkeyed_;
    const NumberMap& map_;
    double tolerance_;
    std::vector<double> times_;
    const Channel* leader_ = nullptr;  ///< the one with the most keys
};

}  // namespace

double KeyMove::time_of(double time) const {
    const double moved = (scale == 1 ? time : about + (time - about) * scale) + by;
    return frame_rate > 0 ? std::round(moved * frame_rate) / frame_rate : moved;
}

double KeyMove::value_of(double value) const {
    return (value_scale == 1 ? value : value_about + (value - value_about) * value_scale) + raise;
}

std::size_t move_keys(Channel& channel, std::span<const std::size_t> chosen, const KeyMove& move, bool copy) {
    const std::size_t expected = channel.keys.size() + (copy ? chosen.size() : 0);
    const double steeper = move.value_scale / move.scale;
    std::vector<Key> moved;
    moved.reserve(chosen.size());
    for (const std::size_t k : chosen) {
        const Key& key = channel.keys[k];
        moved.push_back({move.time_of(key.time), move.value_of(key.value), key.slope_in * steeper,
                         key.slope_out * steeper, key.leaves, key.tangents});
    }
    if (move.scale < 0) {
        std::ranges::reverse(moved);
        for (std::size_t k = 0; k < moved.size(); ++k) {
            std::swap(moved[k].slope_in, moved[k].slope_out);
            std::swap(moved[k].leaves, moved[std::min(k + 1, moved.size() - 1)].leaves);
        }
    }

    if (!copy && chosen.size() == channel.keys.size()) {
        channel.keys = std::move(moved);
    } else {
        std::vector<Key> merged;
        merged.reserve(expected);
        auto left_out = copy ? chosen.end() : chosen.begin();
        auto next = moved.begin();
        for (std::size_t k = 0; k < channel.keys.size(); ++k) {
            const Key& key = channel.keys[k];
            for (; next != moved.end() && next->time <= key.time + same_moment; ++next) {
                merged.push_back(*next);
            }
            if (left_out != chosen.end() && *left_out == k) {
                ++left_out;
            } else if (merged.empty() || merged.back().time < key.time - same_moment) {
                merged.push_back(key);
            }
        }
        merged.insert(merged.end(), next, moved.end());
        channel.keys = std::move(merged);
    }
    channel.settle();
    return expected - channel.keys.size();
}

void erase_keys(Channel& channel, std::span<const std::size_t> chosen) {
    std::size_t kept = 0;
    auto next = chosen.begin();
    for (std::size_t k = 0; k < channel.keys.size(); ++k) {
        if (next != chosen.end() && *next == k) {
            ++next;
        } else {
            channel.keys[kept++] = channel.keys[k];
        }
    }
    channel.keys.resize(kept);
    channel.settle();
}

std::optional<PropertyKeys> mapped_keys(const PropertyKeys& property, const Numbers& unkeyed, const NumberMap& map,
                                        double tolerance) {
    if (property.key_count() == 0) {
        return property;
    }
    const Mapping mapping(property, unkeyed, map, tolerance);
    const std::optional<PropertyKeys> exact = mapping.channel_by_channel();
    return exact ? exact : mapping.mixed();
}

}  // namespace toile
