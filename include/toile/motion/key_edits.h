#pragma once

#include <functional>

#include "toile/motion/keys.h"

// Each edit takes time in proportion to the keys of its channel. `chosen` holds indices of keys, rising.

namespace toile {

/// Scales keys about a time and a value, and then moves them. Their slopes follow.
struct KeyMove {
    double by = 0;
    double scale = 1;  ///< not 0; below it, they play backwards
    double about = 0;
    double raise = 0;
    double value_scale = 1;
    double value_about = 0;
    double frame_rate = 0;  ///< above 0, each key then goes to the nearest frame

    [[nodiscard]] double time_of(double time) const;
    [[nodiscard]] double value_of(double value) const;
};

/// A key that lands on another takes its place. Returns how many keys were lost so.
std::size_t move_keys(Channel& channel, std::span<const std::size_t> chosen, const KeyMove& move, bool copy = false);

void erase_keys(Channel& channel, std::span<const std::size_t> chosen);

/// Gives a property's numbers in other terms. Where there are several answers, as for angles, it is the one nearest
/// to `near`, which may be empty.
using NumberMap = std::function<Numbers(const Numbers& numbers, const Numbers& near)>;

/// Curves that give `map` of what these give, to within `tolerance`. `unkeyed` has the numbers of channels with no
/// keys.
///
/// Where each number comes from one other, scaled and shifted, every key stays as it is. Otherwise all channels get
/// keys wherever one had any, and more where the tolerance needs them. Nothing if they cannot then follow the old
/// curves beyond their ends.
[[nodiscard]] std::optional<PropertyKeys> mapped_keys(const PropertyKeys& property, const Numbers& unkeyed,
                                                      const NumberMap& map, double tolerance);

}  // namespace toile
