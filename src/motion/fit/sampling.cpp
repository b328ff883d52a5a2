#include "fit/sampling.h"

#include <fmt/format.h>

#include <cmath>

#include "toile/core/error.h"

namespace toile::fit {
namespace {

/// A contact that is nearer than this to a sample, in seconds, is at it.
constexpr double snap = 1e-4;

void check(std::span<const double> times, std::size_t count, const FitSettings& settings) {
    if (!std::isfinite(settings.tolerance) || settings.tolerance <= 0) {
        throw Error("the tolerance must be above 0");
    }
    if (times.empty() || times.size() != count) {
        throw Error("a fit needs at least one sample, and a time for each");
    }
    if (times.size() > Channel::max_keys) {
        throw Error(fmt::format("a fit takes at most {} samples", Channel::max_keys));
    }
    for (std::size_t k = 0; k < times.size(); ++k) {
        if (!(std::abs(times[k]) <= latest_key) || (k > 0 && times[k] - times[k - 1] <= same_moment)) {
            throw Error(fmt::format("the times of samples must rise, within {:g} seconds of the start", latest_key));
        }
    }
}

/// The value at an added instant of the parabola through the three samples on one side, or through as many as lie
/// before another contact; and how far to trust it.
std::pair<double, double> continued(std::span<const Sampling::Instant> instants, std::span<const double> values,
                                    std::size_t added, int side) {
    std::vector<Sampling::Instant> known;
    for (std::size_t k = added + side; k < instants.size() && known.size() < 3 && !instants[k].added; k += side) {
        known.push_back(instants[k]);
        if (instants[k].contact) {
            break;
        }
    }
    double value = 0;
    double doubt = std::pow(100.0, 3 - static_cast<int>(known.size()));
    for (const Sampling::Instant& one : known) {
        double weight = 1;
        for (const Sampling::Instant& other : known) {
            weight *= &other == &one ? 1 : (instants[added].time - other.time) / (one.time - other.time);
        }
        value += weight * values[one.sample];
    }
    doubt *= known.empty() ? 1 : std::pow(instants[added].time - known.front().time, 2);
    return {value, known.empty() ? 0 : 1 / doubt};
}

}  // namespace

Sampling::Sampling(std::span<const double> times, std::size_t count, const FitSettings& settings) {
    check(times, count, settings);
    std::vector<double> contacts = settings.contacts;
    std::erase_if(contacts,
                  [&](double time) { return std::isnan(time) || time < times.front() || time > times.back(); });
    std::ranges::sort(contacts);
    auto contact = contacts.begin();
    for (std::size_t k = 0; k < times.size(); ++k) {
        instants.push_back({.time = times[k], .sample = k});
        for (; contact != contacts.end() && (k + 1 == times.size() || *contact < times[k + 1] - snap); ++contact) {
            if (*contact > instants.back().time + snap) {
                instants.push_back({.time = *contact, .sample = k, .added = true});
            }
            instants.back().contact = true;
        }
    }
}

std::vector<double> Sampling::spread(std::span<const double> values) const {
    if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e12; })) {
        throw Error("the motion holds a number that is not finite");
    }
    std::vector<double> all(instants.size());
    for (std::size_t k = 0; k < all.size(); ++k) {
        all[k] = values[instants[k].sample];
        if (instants[k].added) {
            const auto [early, early_trust] = continued(instants, values, k, -1);
            const auto [late, late_trust] = continued(instants, values, k, 1);
            const double trust = early_trust + late_trust;
            all[k] = trust > 0 ? std::lerp(early, late, late_trust / trust) : all[k - 1];
        }
    }
    return all;
}

}  // namespace toile::fit
