#include "shape/expectation.h"

#include <fmt/format.h>

#include <cmath>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

/// How far a tape in a person's hands is from ours, as a share of the value. Without it, measurements that nearly
/// repeat one another would read their slightest disagreement as an extreme shape.
constexpr double tape_error = 0.004;

/// The Mahalanobis distance past which `count` measurements are taken to fit no body.
double farthest_distance(Eigen::Index count) {
    return 4 + 1.5 * std::sqrt(static_cast<double>(count));
}

/// The population, with more range in stature and all that goes with it: being very tall or very short is rare, but
/// distorts no body.
Gaussian of_any_stature(Gaussian population, int stature) {
    const Vector with_stature = population.covariance.col(stature);
    population.covariance += 5 * product(with_stature, with_stature.transpose()) / with_stature[stature];
    return population;
}

std::vector<Target> targets_of(const ShapeSpace& space, const BodySpec& spec) {
    std::vector<Target> targets;
    for (const MeasurementInfo& info : measurement_catalogue()) {
        const std::string both(info.name);
        const auto add = [&](const std::string& name, int side) {
            const auto given = spec.measurements.find(spec.measurements.contains(name) ? name : both);
            if (given != spec.measurements.end()) {
                targets.push_back({name, space.trait(both), side, given->second, trait_level(both, given->second)});
            }
        };
        if (spec.measurements.contains("l_" + both) || spec.measurements.contains("r_" + both)) {
            add("l_" + both, 1);
            add("r_" + both, -1);
        } else {
            add(both, 0);
        }
    }
    return targets;
}

/// `values`, changed as little as brings them within the farthest distance. `slack` is the variance of each change.
Vector within_reach(const Gaussian& seen, const Vector& values, const Vector& slack) {
    const Vector offset = values - seen.mean;
    const double limit = farthest_distance(values.size());
    const auto moved = [&](double scale) {
        Matrix loose = seen.covariance;
        loose.diagonal() += scale * slack;
        const Vector pull = solve_positive(loose, offset);
        const Vector nearer = product(seen.covariance, pull);
        return std::pair(nearer, nearer.dot(pull) <= limit * limit);
    };
    if (moved(0).second) {
        return values;
    }
    double low = -20;
    double high = 20;
    for (int step = 0; step < 20; ++step) {
        const double middle = (low + high) / 2;
        (moved(std::exp(middle)).second ? high : low) = middle;
    }
    return seen.mean + moved(std::exp(high)).first;
}

/// The nearest values that a body can have. The sum of the changes is least, not that of their squares, so that few
/// measurements give way and the others stay put. Each change counts in its own `deviations`.
Vector nearest_possible(const Gaussian& seen, const Vector& values, const Vector& deviations) {
    Vector nearest = within_reach(seen, values, deviations.cwiseAbs2());
    for (int pass = 0; pass < 12 && nearest != values; ++pass) {
        const Vector changes = (nearest - values).cwiseAbs().cwiseQuotient(deviations);
        const Vector shares = (changes / changes.maxCoeff()).array().pow(1.5) + 1e-7;
        nearest = within_reach(seen, values, shares.cwiseProduct(deviations.cwiseAbs2()));
    }
    return nearest;
}

}  // namespace

const Slider& checked_slider(const ShapeSpace& space, const std::string& name, double value) {
    std::vector<std::string> names;
    for (const Slider& slider : space.sliders) {
        if (slider.info.name != name) {
            names.push_back(slider.info.name);
        } else if (value >= slider.info.minimum && value <= slider.info.maximum) {
            return slider;
        } else {
            throw Error(fmt::format("the slider {} runs from {:g} to {:g}, not to {:g}", name, slider.info.minimum,
                                    slider.info.maximum, value));
        }
    }
    throw_unknown_name("slider", name, names);
}

Expectation expect(const ShapeSpace& space, const BodySpec& spec) {
    Gaussian population = space.population;
    for (const auto& [name, value] : spec.sliders) {
        if (const Vector& shift = checked_slider(space, name, value).expectation; shift.size() > 0) {
            population.mean += value * shift;
        }
    }
    std::vector<Target> targets = targets_of(space, spec);
    std::vector<int> traits;
    std::vector<double> levels;
    for (const Target& target : targets) {
        if (traits.empty() || traits.back() != target.trait) {
            traits.push_back(target.trait);
            levels.push_back(target.level);
        }
        levels.back() = (levels.back() + target.level) / 2;
    }
    Vector possible = Eigen::Map<const Vector>(levels.data(), std::ssize(levels));
    const Vector noise = Vector::Constant(possible.size(), tape_error * tape_error);
    if (!traits.empty()) {
        Gaussian seen = marginal(of_any_stature(population, space.trait("stature")), traits);
        seen.covariance.diagonal() += noise;
        // People know their stature and their age better than anything else.
        Vector deviations = population.covariance.diagonal().cwiseSqrt();
        deviations[space.trait("stature")] /= 4;
        deviations[space.trait("age")] /= 100;
        possible = nearest_possible(seen, possible, deviations(traits));
    }
    for (Target& target : targets) {
        const auto index = std::ranges::find(traits, target.trait) - traits.begin();
        target.level += possible[index] - levels[index];
    }
    std::erase_if(targets, [](const Target& target) { return target.name == "age"; });
    return {targets, conditional(population, traits, possible, noise)};
}

}  // namespace toile
