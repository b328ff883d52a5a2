#include "toile/motion/curve_fit.h"

#include <fmt/format.h>

#include <cmath>

#include "fit/corridor.h"
#include "fit/sampling.h"
#include "toile/core/error.h"

namespace toile {

Channel fit_channel(std::span<const double> times, std::span<const double> values, const FitSettings& settings) {
    const fit::Sampling sampling(times, values.size(), settings);
    const std::vector<double> all = sampling.spread(values);
    fit::Corridor corridor;
    double sum = 0;
    for (std::size_t k = 0; k < all.size(); ++k) {
        const fit::Sampling::Instant& instant = sampling.instants[k];
        corridor.gates.push_back({instant.time, all[k], all[k], settings.tolerance, instant.contact});
        sum += all[k] - all.front();
    }
    if (const auto constant = constant_within(corridor, all.front() + sum / static_cast<double>(all.size()))) {
        return {.keys = {{.time = times.front(), .value = *constant}}};
    }
    fit::Knots knots = fewest_knots(corridor, 0, all.size() - 1, settings.progress);
    relax(corridor, knots);
    if (settings.smooth) {
        add_knots_to_smooth(corridor, knots);
    }
    return {.keys = shaped_keys(corridor, knots)};
}

void FittedKeys::splice_into(Keys& into) const {
    for (const auto& [path, property] : keys) {
        PropertyKeys fresh = *property;
        const auto old = into.find(path);
        for (std::size_t n = 0; old != into.end() && n < std::min(fresh.channels.size(), old->second->channels.size());
             ++n) {
            const std::vector<Key>& later = old->second->channels[n].keys;
            Channel& channel = fresh.channels[n];
            // A lone key would drift towards the next of the old ones.
            if (channel.keys.size() == 1 && !later.empty() && later.back().time > to + same_moment) {
                channel.set_value(to, channel.keys.front().value);
            }
        }
        splice_keys(into, path, fresh, from, to);
    }
}

std::vector<double> even_times(double from, double to, double rate) {
    const double steps = to - from > 2 * same_moment ? std::max(1.0, std::ceil((to - from) * rate - 1e-3)) : 0;
    if (!(steps < Channel::max_keys)) {
        throw Error(fmt::format("a fit takes at most {} samples", Channel::max_keys));
    }
    std::vector<double> times{from};
    for (int step = 1; step <= static_cast<int>(steps); ++step) {
        times.push_back(std::lerp(from, to, step / steps));
    }
    return times;
}

}  // namespace toile
