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

/// Mass over the square of stature, in kg/m². The thinnest adults in the surveys are a little above it.
constexpr double least_bmi = 13.5;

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

/// Which values of some traits a body can have together.
class Reach {
public:
    Reach(const ShapeSpace& space, const Gaussian& population, const std::vector<int>& traits) {
        const int stature = space.trait("stature");
        const int mass = space.trait("mass");
        const Gaussian wide = of_any_stature(population, stature);
        seen_ = marginal(wide, traits);
        seen_.covariance.diagonal().array() += tape_error * tape_error;
        usual_bmi_ = wide.mean[mass] - 2 * wide.mean[stature];
        with_bmi_ = (wide.covariance.col(mass) - 2 * wide.covariance.col(stature))(traits);

        // People know their stature and their age best, and their body fat least.
        Vector deviations = population.covariance.diagonal().cwiseSqrt();
        deviations[stature] /= 4;
        deviations[space.trait("age")] /= 100;
        deviations[space.trait("body_fat")] *= 5;
        deviations_ = deviations(traits);
    }

    /// The sum of the changes is least, not that of their squares, so that few values give way and the rest stay put.
    [[nodiscard]] Vector nearest(const Vector& values) const {
        const Vector offset = values - seen_.mean;
        const double distance = std::sqrt(offset.dot(Vector(solve_positive(seen_.covariance, offset))));
        // Values far past the limit are a slip of the pen, and are better met by a body well within it.
        const double farthest = farthest_distance(values.size());
        const double limit = farthest * (1 - 0.45 * smoothstep(1.1F, 2, static_cast<float>(distance / farthest)));
        if (moved(offset, Vector::Zero(offset.size()), limit)) {
            return values;
        }
        Vector found = within(offset, deviations_.cwiseAbs2(), limit);
        for (int pass = 0; pass < 12; ++pass) {
            const Vector changes = (found - offset).cwiseAbs().cwiseQuotient(deviations_).cwiseMax(1e-12);
            const Vector shares = (changes / changes.maxCoeff()).array().pow(1.5) + 1e-7;
            found = within(offset, shares.cwiseProduct(deviations_.cwiseAbs2()), limit);
        }
        return seen_.mean + found;
    }

private:
    /// The likeliest offset from the mean if each of `offset` may be wrong with the variance `slack`; nothing if that
    /// is still past the limit, or would starve the body.
    [[nodiscard]] std::optional<Vector> moved(const Vector& offset, const Vector& slack, double limit) const {
        Matrix loose = seen_.covariance;
        loose.diagonal() += slack;
        const Vector pull = solve_positive(loose, offset);
        const Vector nearer = product(seen_.covariance, pull);
        const bool possible =
            nearer.dot(pull) <= limit * limit && usual_bmi_ + with_bmi_.dot(pull) >= std::log(least_bmi);
        return possible ? std::optional(nearer) : std::nullopt;
    }

    /// With the least multiple of `slack` that will do.
    [[nodiscard]] Vector within(const Vector& offset, const Vector& slack, double limit) const {
        Vector found = Vector::Zero(offset.size());
        double low = -20;
        double high = 20;
        for (int step = 0; step < 20; ++step) {
            const double middle = (low + high) / 2;
            const auto nearer = moved(offset, std::exp(middle) * slack, limit);
            (nearer ? high : low) = middle;
            found = nearer.value_or(found);
        }
        return found;
    }

    Gaussian seen_;
    Vector deviations_;  ///< each change counts in these
    double usual_bmi_;
    Vector with_bmi_;  ///< the traits' covariances with the level of the body mass index
};

/// Whether other measurements that are set leave this one no freedom. It then gives way to them.
bool follows_from_others(const Target& target, const BodySpec& spec) {
    const auto set = [&](const char* name) { return spec.measurements.contains(name); };
    return (target.name == "crotch_depth" && set("inseam") && set("waist_to_floor")) ||
           (target.name == "body_fat" && set("stature") && set("waist_navel") && (set("neck") || set("mass")));
}

}  // namespace

const Slider& checked_slider(const ShapeSpace& space, const std::string& name, double value) {
    const auto name_of = [](const Slider& slider) -> const std::string& { return slider.info.name; };
    const auto slider = std::ranges::find(space.sliders, name, name_of);
    if (slider == space.sliders.end()) {
        std::vector<std::string> names(space.sliders.size());
        std::ranges::transform(space.sliders, names.begin(), name_of);
        throw_unknown_name("slider", name, names);
    }
    if (value >= slider->info.minimum && value <= slider->info.maximum) {
        return *slider;
    }
    throw Error(fmt::format("the slider {} runs from {:g} to {:g}, not to {:g}", name, slider->info.minimum,
                            slider->info.maximum, value));
}

Expectation expect(const ShapeSpace& space, const BodySpec& spec) {
    Gaussian population = space.population;
    for (const auto& [name, value] : spec.sliders) {
        if (const Vector& shift = checked_slider(space, name, value).expectation; shift.size() > 0) {
            population.mean += value * shift;
        }
    }
    std::vector<Target> targets = targets_of(space, spec);
    std::vector<Target> implied;
    std::ranges::copy_if(targets, std::back_inserter(implied),
                         [&](const Target& one) { return follows_from_others(one, spec); });
    std::erase_if(targets, [&](const Target& one) { return follows_from_others(one, spec); });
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
        possible = Reach(space, population, traits).nearest(possible);
    }
    for (Target& target : targets) {
        const auto index = std::ranges::find(traits, target.trait) - traits.begin();
        target.level += possible[index] - levels[index];
    }
    std::erase_if(targets, [](const Target& target) { return target.name == "age"; });
    return {targets, implied, conditional(population, traits, possible, noise)};
}

}  // namespace toile
