// From measurements to a body, after Seo and Magnenat-Thalmann (2003): the statistics complete the measurements,
// interpolators give a place in the shape space, and Newton steps on the real tape close what is left.
// A likeness goes the same way from its own measurements, and keeps what it has beyond the space.

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "shape/expectation.h"
#include "shape/face.h"
#include "shape/individual.h"
#include "toile/body/tailor.h"

namespace toile {
namespace {

/// How far corrections may lead from the interpolated shape, in deviations.
constexpr double farthest_correction = 12;
constexpr double longest_step = 4;
constexpr int most_steps = 16;

/// A measurement that is off by more than this counts as missed.
double tolerance(const Target& target) {
    switch (measurement_info(target.name).quantity) {
        case Quantity::mass:
            return 0.01 * target.asked;
        case Quantity::angle:
            return radians(0.5F);
        case Quantity::fraction:
            return 0.005;
        default:
            return is_facial(target.name) ? 0.0005 : 0.002;
    }
}

/// Where not all can be met, the main measurements give way last, and those for drafting, which are the hardest to
/// take alike, first.
double priority(const Target& target) {
    const std::string_view group = measurement_info(target.name).group;
    return group == "Main" ? 1 : (group == "Drafting" ? 0.15 : 0.4);
}

/// The shapes around the interpolated one, and how far each is from the targets, in tolerances times priority.
class Neighbourhood {
public:
    Neighbourhood(const Template& model, const BodySpec& spec, const Expectation& expected, const Individual* person)
        : model_(model),
          space_(space_of(model, spec.sex)),
          sex_(spec.sex),
          levels_(expected.traits.mean),
          targets_(expected.targets),
          person_(person),
          start_(space_.mean),
          coefficients_(interpolated(person != nullptr ? person->levels() : levels_)) {
        const Vector unslid = coefficients_;
        if (person != nullptr) {
            residual_.emplace(model, person->cage(), space_.shape(coefficients_));
        }
        add_sliders(spec);
        if (person != nullptr) {
            hold(expected.held, !spec.sliders.empty());
            const int stature = space_.trait("stature");
            growth_ = static_cast<float>(std::exp(levels_[stature] - person->levels()[stature]));
            const Vector of_frame = interpolated(expected.of_frame);
            coefficients_ += of_frame - unslid + keeping_bones(model, space_, interpolated(levels_) - of_frame);
        }
        for (const Target& target : targets_) {
            const double low = trait_level(target.name, target.asked);
            scales_.push_back(priority(target) / (trait_level(target.name, target.asked + tolerance(target)) - low));
        }
    }

    /// Moves every shape as `from` was moved to become `to`.
    void move(std::span<const Vec3> from, std::span<const Vec3> to) {
        for (std::size_t p = 0; p < start_.size(); ++p) {
            start_[p] += to[p] - from[p];
        }
    }

    /// A correction moves along the space's spread, and then along its asymmetries.
    [[nodiscard]] Eigen::Index dimensions() const { return space_.spread.cols() + std::ssize(space_.asymmetries); }

    [[nodiscard]] std::vector<Vec3> cage() const { return cage(Vector::Zero(dimensions())); }

    [[nodiscard]] std::vector<Vec3> cage(const Vector& correction) const {
        const Eigen::Index even = space_.spread.cols();
        const Vector coefficients = coefficients_ + product(space_.spread, correction.head(even));
        std::vector<Vec3> points = displaced(start_, space_.components, coefficients);
        for (Eigen::Index a = even; a < correction.size(); ++a) {
            if (correction[a] != 0) {
                space_.asymmetries[a - even].add_to(points, static_cast<float>(correction[a]));
            }
        }
        if (residual_) {
            residual_->add_to(points, growth_);
        }
        keep_thighs_apart(points);
        put_on_floor(points, model_.skin.mesh.positions.size());
        return points;
    }

    [[nodiscard]] Vector errors(std::span<const Vec3> points) const {
        const Tailor tailor(model_, points, sex_);
        Vector result(scales_.size());
        for (Eigen::Index i = 0; i < result.size(); ++i) {
            const Target& target = targets_[i];
            result[i] = scales_[i] * (trait_level(target.name, tailor.read(target.name).value) - target.level);
        }
        return result;
    }

    /// A fifth of a millimetre for the main measurements, and twice that for the others.
    [[nodiscard]] bool near_enough(const Vector& errors) const {
        for (Eigen::Index i = 0; i < errors.size(); ++i) {
            if (std::abs(errors[i]) > std::min(0.1, 0.2 * priority(targets_[i]))) {
                return false;
            }
        }
        return true;
    }

    /// An estimate of the errors' derivatives.
    [[nodiscard]] Matrix jacobian() const {
        const Vector flat =
            space_.slopes(Eigen::Vector2d(levels_[space_.trait("stature")], levels_[space_.trait("mass")]));
        const Eigen::Map<const Matrix> slopes(flat.data(), levels_.size(), dimensions());
        Matrix rows(scales_.size(), dimensions());
        for (Eigen::Index i = 0; i < rows.rows(); ++i) {
            const Target& target = targets_[i];
            rows.row(i) = scales_[i] * slopes.row(target.trait);
            rows.row(i).tail(std::ssize(space_.asymmetries)) *= target.side;
        }
        return rows;
    }

private:
    [[nodiscard]] Vector interpolated(const Vector& levels) const {
        return space_.shape_from_traits(space_.trait_coordinates(levels));
    }

    void add_sliders(const BodySpec& spec) {
        coefficients_ += space_.axis_shift(spec.sliders).coefficients;
        if (const std::optional<Vector> blend = space_.axes.at(spec.sliders)) {
            blend_ = space_.shape(blend->tail(space_.components.cols()));
        }
        for (const auto& [name, value] : spec.sliders) {
            const Slider& slider = checked_slider(space_, name, value);
            (value > 0 ? slider.up : slider.down).add_to(start_, static_cast<float>(std::abs(value)));
            if (slider.coefficients.size() > 0) {
                coefficients_ += value * slider.coefficients;
            }
        }
    }

    /// What is only held may still be changed by a slider, as a round back lowers the head.
    void hold(const std::vector<Target>& held, bool slid) {
        const std::vector<Vec3> points = slid ? cage() : std::vector<Vec3>();
        for (Target target : held) {
            if (slid) {
                target.level += trait_level(target.name, Tailor(model_, points, sex_).read(target.name).value) -
                                person_->level_of(target.name);
            }
            targets_.push_back(std::move(target));
        }
    }

    /// Heavy thighs press against each other in the middle; a linear space alone would let them pass through.
    /// They leave room for two trouser legs, as real ones would yield it.
    void keep_thighs_apart(std::span<Vec3> points) const {
        for (const auto& [region, side] : {std::pair{"l_thigh", 1.0F}, {"r_thigh", -1.0F}}) {
            for (const Edge& edge : model_.anatomy.regions.at(region)) {
                for (const Index vertex : {edge.a, edge.b}) {
                    const float usual = std::abs(space_.mean[vertex].x());
                    float least = std::max(0.1F * usual, std::min(0.6F * usual, 0.003F));
                    if (person_ != nullptr) {
                        least = std::min(least, side * person_->cage()[vertex].x());
                    }
                    if (!blend_.empty()) {
                        least = std::min(least, side * blend_[vertex].x());
                    }
                    float& x = points[vertex].x();
                    x = side * std::max(side * x, least);
                }
            }
        }
    }

    const Template& model_;
    const ShapeSpace& space_;
    Sex sex_;
    Vector levels_;
    std::vector<Target> targets_;
    const Individual* person_;
    std::optional<Residual> residual_;
    float growth_ = 1;
    std::vector<Vec3> start_;
    std::vector<Vec3> blend_;  ///< of the examples, where named axes are set: thighs may lie as theirs do
    Vector coefficients_;
    std::vector<double> scales_;
};

/// The shortest x for which `jacobian` x comes near to `wanted`.
Vector damped_solution(const Matrix& jacobian, const Vector& wanted, double damping) {
    Matrix normal = product(jacobian, jacobian.transpose());
    normal.diagonal().array() += damping;
    return product(jacobian.transpose(), solve_positive(normal, wanted));
}

Vector bounded_step(const Matrix& jacobian, const Vector& errors, const Vector& correction, double damping) {
    Vector step = damped_solution(jacobian, -errors, damping);
    // At the bound, trade the errors against the whole correction instead of against the step.
    const Vector wanted = product(jacobian, correction) - errors;
    for (double pull = damping; (correction + step).norm() > farthest_correction; pull *= 1.5) {
        step = damped_solution(jacobian, wanted, pull) - correction;
    }
    return step * std::min(1.0, longest_step / step.norm());
}

std::vector<Vec3> close_on_targets(const Neighbourhood& shapes) {
    Vector correction = Vector::Zero(shapes.dimensions());
    std::vector<Vec3> cage = shapes.cage(correction);
    Vector errors = shapes.errors(cage);
    Matrix jacobian = shapes.jacobian();
    double damping = 1e-3;
    int stalled = 0;
    for (int count = 0; count < most_steps && stalled < 2 && !shapes.near_enough(errors); ++count) {
        const Vector step = bounded_step(jacobian, errors, correction, damping);
        if (step.norm() < 1e-5) {
            break;
        }
        std::vector<Vec3> tried = shapes.cage(correction + step);
        const Vector tried_errors = shapes.errors(tried);
        // Broyden's update: what the tape really did mends the estimate, whether or not the step is taken.
        jacobian += product(tried_errors - errors - product(jacobian, step), step.transpose()) / step.squaredNorm();
        // Where the targets cannot all be met, steps soon stop making a difference.
        stalled = std::abs(tried_errors.norm() / errors.norm() - 1) < 0.03 ? stalled + 1 : 0;
        if (tried_errors.norm() < errors.norm()) {
            correction += step;
            cage = std::move(tried);
            errors = tried_errors;
            damping = std::max(damping / 4, 1e-3);
        } else {
            damping *= 8;
        }
    }
    return cage;
}

std::vector<Vec3> solve_cage(const Template& model, const BodySpec& spec, Neighbourhood shapes) {
    if (!FaceGoal::is_asked_by(spec)) {
        return close_on_targets(shapes);
    }
    // The face comes first, since the head has its share in the mass.
    const std::vector<Vec3> plain = shapes.cage();
    const FaceGoal face(model, spec, plain);
    std::vector<Vec3> cage = plain;
    face.shape(cage);
    shapes.move(plain, cage);
    cage = close_on_targets(shapes);
    face.mend(cage);
    return cage;
}

struct Shape {
    std::vector<Vec3> cage;
    Expectation expected;
    double age = 0;
};

Shape solve_shape(const Template& model, const BodySpec& spec) {
    spec.validate();
    const ShapeSpace& space = space_of(model, spec.sex);
    const auto person = spec.likeness ? std::make_unique<Individual>(model, *spec.likeness, spec.sex) : nullptr;
    Shape shape{.expected = expect(space, spec, person.get())};
    if (const auto age = spec.measurements.find("age"); age != spec.measurements.end()) {
        shape.age = age->second;
    } else {
        shape.age =
            person ? person->age() : std::clamp(std::exp(shape.expected.traits.mean[space.trait("age")]), 18.0, 90.0);
    }
    if (person && spec.measurements.empty() && spec.sliders.empty()) {
        shape.cage = person->cage();
        return shape;
    }
    shape.cage = solve_cage(model, spec, Neighbourhood(model, spec, shape.expected, person.get()));
    if (person) {
        unfold(*model.skin.mesh.topology, person->cage(), shape.cage);
    }
    return shape;
}

/// A measurement that is set for both sides and again for one holds on the other side alone, and reads as that does.
void read_remaining_sides(const BodySpec& spec, std::map<std::string, TapeReading>& readings) {
    for (const auto& [name, value] : spec.measurements) {
        const bool left = spec.measurements.contains("l_" + name);
        if (left != spec.measurements.contains("r_" + name)) {
            readings[name] = readings.at((left ? "r_" : "l_") + name);
        }
    }
}

}  // namespace

std::vector<SliderInfo> sliders_of(const Template& model) {
    const std::vector<Slider>& sliders = space_of(model, Sex::female).sliders;
    std::vector<SliderInfo> infos(sliders.size());
    std::ranges::transform(sliders, infos.begin(), &Slider::info);
    return infos;
}

SolvedBody solve_body(const Template& model, const BodySpec& spec) {
    const auto [cage, expected, age] = solve_shape(model, spec);
    SolvedBody body{make_figure(model, cage, spec), Tailor(model, cage, spec.sex).read_all(), {}, model.name};
    body.readings["age"].value = age;
    read_remaining_sides(spec, body.readings);
    for (const std::vector<Target>& targets : {expected.targets, expected.implied}) {
        for (const Target& target : targets) {
            const double got = body.readings.at(target.name).value;
            if (std::abs(got - target.asked) > tolerance(target)) {
                body.missed.push_back({target.name, target.asked, got});
            }
        }
    }
    return body;
}

BodySpec frozen(const Template& model, const BodySpec& spec) {
    if (spec.likeness && spec.measurements.empty() && spec.sliders.empty()) {
        return spec;
    }
    const Shape shape = solve_shape(model, spec);
    Likeness likeness = spec.likeness ? *spec.likeness : Likeness();
    likeness.cage.assign(shape.cage);
    likeness.errors = {};
    likeness.age = shape.age;
    BodySpec same = spec;
    same.measurements.clear();
    same.sliders.clear();
    same.likeness = std::make_shared<const Likeness>(std::move(likeness));
    return same;
}

}  // namespace toile
