#include <cmath>
#include <numeric>
#include <utility>

#include "fit/corridor.h"

namespace toile::fit {
namespace {

/// On captured motion, a search with no bound saves less than one key in a hundred.
constexpr std::size_t beam = 24;
constexpr int last_strike = 4;
constexpr double unchecked = std::numeric_limits<double>::quiet_NaN();

/// At the last strike, it is a key at the safe value.
Gate closed_in(const Gate& gate, double safe, int strikes) {
    const double kept = strikes < last_strike ? 1 - 0.1 * strikes * strikes : 0;
    return {gate.time, std::lerp(safe, gate.value, kept), std::lerp(safe, gate.centre, kept),
            std::max(gate.radius * kept, 1e-9), gate.forced || strikes == last_strike};
}

Knots mended(const Corridor& corridor, const Knots& knots, std::span<const std::size_t> changed,
             const Progress& progress) {
    Knots all{0};
    for (std::size_t k = 1; k < knots.size(); ++k) {
        const auto inside = std::ranges::lower_bound(changed, knots[k - 1]);
        const Knots piece = inside != changed.end() && *inside <= knots[k]
                                ? fewest_knots(corridor, knots[k - 1], knots[k], progress, beam)
                                : Knots{knots[k - 1], knots[k]};
        all.insert(all.end(), piece.begin() + 1, piece.end());
    }
    return all;
}

}  // namespace

CheckedFit fit_checked(Corridor corridor, std::span<const double> safe,
                       const std::function<bool(std::size_t, double)>& is_sound, bool smooth,
                       const Progress& progress) {
    std::vector<Gate>& gates = corridor.gates;
    const double mean = std::accumulate(safe.begin(), safe.end(), 0.0) / static_cast<double>(safe.size());
    CheckedFit fitted{.values = std::vector(gates.size(), unchecked)};
    std::vector<int> strikes(gates.size());
    Knots knots;
    std::vector<std::size_t> failed;
    do {
        if (!knots.empty()) {
            knots = mended(corridor, knots, failed, progress);
        } else if (const auto constant = constant_within(corridor, mean)) {
            fitted.channel.keys = {{.time = gates.front().time, .value = *constant}};
        } else {
            knots = fewest_knots(corridor, 0, gates.size() - 1, progress, beam);
            relax(corridor, knots);
            if (smooth) {
                add_knots_to_smooth(corridor, knots);
            }
        }
        if (!knots.empty()) {
            fitted.channel.keys = shaped_keys(corridor, knots);
        }
        failed.clear();
        for (std::size_t k = 0; k < gates.size(); ++k) {
            const double value = fitted.channel.at(gates[k].time);
            if (std::exchange(fitted.values[k], value) != value && !is_sound(k, value) && strikes[k] < last_strike) {
                failed.push_back(k);
                fitted.values[k] = unchecked;
                gates[k] = closed_in(gates[k], safe[k], ++strikes[k]);
            }
        }
    } while (!failed.empty());
    return fitted;
}

}  // namespace toile::fit
