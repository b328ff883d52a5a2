#include <cmath>
#include <optional>
#include <span>

#include "jolts.h"
#include "toile/core/linear.h"
#include "toile/physics/squash.h"

namespace toile::physics {
namespace {

/// Leaning is slower than squashing, as shear is softer than pressure.
constexpr float lean_slowness = 0.6F;
/// What a squash, as a logarithm, and a lean, as a slope, tend to: before their exaggeration, and after it.
constexpr float natural_squash = 0.6F;
constexpr float natural_lean = 0.5F;
constexpr float greatest_squash = 1.6F;
constexpr float greatest_lean = 1.5F;
constexpr float greatest_bulge = 0.18F;
constexpr float longest_hold = 0.125F;

/// By scaling and squaring. Its determinant is 1 for a matrix with no trace.
Mat3 exponential(const Mat3& matrix) {
    const int halvings = std::clamp(std::ilogb(matrix.norm() + 1e-6F) + 3, 0, 60);
    const Mat3 small = std::ldexp(1.0F, -halvings) * matrix;
    Mat3 result = Mat3::Identity();
    for (int term = 5; term > 0; --term) {
        result = Mat3::Identity() + small * result / static_cast<float>(term);
    }
    for (int n = 0; n < halvings; ++n) {
        result *= result;
    }
    return result;
}

/// The factor that brings `size` smoothly under `limit`.
float softening(float size, float limit) {
    return size > 1e-6F ? limit * std::tanh(size / limit) / size : 1;
}

float lowest(std::span<const Vec3> points, const Vec3& direction) {
    float least = points.front().dot(direction);
    for (const Vec3& point : points) {
        least = std::min(least, point.dot(direction));
    }
    return least;
}

/// The normal of points that lie in a plane; else zero.
Vec3 flat_normal(std::span<const Vec3> points) {
    Mat3 spread = Mat3::Zero();
    for (const Vec3& point : points) {
        spread += (point - points.front()) * (point - points.front()).transpose();
    }
    const EigenSystem axes = symmetric_eigensystem(spread.cast<double>());
    const Vec3 normal = axes.vectors.col(2).cast<float>();
    const Vec3 across = axes.vectors.col(1).cast<float>();
    const auto width = [&](const Vec3& along) { return -lowest(points, -along) - lowest(points, along); };
    return width(normal) <= 0.02F * width(across) ? normal : Vec3::Zero();
}

/// A damped spring, stepped by its exact solution.
template <class Amount>
class Mode {
public:
    Mode(float omega, const SquashSettings& settings, const Amount& start) : amount_(start) {
        Mat3 rates = Mat3::Zero();
        rates.topLeftCorner<2, 2>() << 0, 1, -1, -2 * static_cast<float>(settings.damping);
        step_ = exponential(omega / static_cast<float>(settings.rate) * rates);
    }

    [[nodiscard]] const Amount& amount() const { return amount_; }

    void advance_toward(const Amount& rest) {
        const Amount off = amount_ - rest;
        amount_ = rest + step_(0, 0) * off + step_(0, 1) * speed_;
        speed_ = step_(1, 0) * off + step_(1, 1) * speed_;
        // However hard the blow, it is over as soon.
        constexpr float most = 2;
        const float energy = std::max(std::hypot(amount_.norm(), speed_.norm()) / most, 1.0F);
        amount_ /= energy;
        speed_ /= energy;
    }

private:
    Mat3 step_;
    Amount amount_;
    Amount speed_ = Amount::Zero();
};

/// The modes live in the world, so that a ball that spins still squashes toward the ground.
class SquashRun {
public:
    SquashRun(std::size_t count, const std::function<Contents(std::size_t)>& contents, const SquashSettings& settings,
              const Progress& progress)
        : contents_(contents),
          settings_(settings),
          rate_(static_cast<float>(settings.rate)),
          omega_(static_cast<float>(std::sqrt(settings.stiffness / settings.mass))),
          squashes_(count),
          sides_(count, Vec3::Zero()),
          holds_(count, Vec3::Zero()) {
        std::vector<Vec3> centres;
        const Vec3 flat = flat_normal(contents(0).points);
        for (std::size_t i = 0; i < count; ++i) {
            progress.report(static_cast<double>(i) / static_cast<double>(count));
            const Contents now = contents(i);
            Box box;
            std::ranges::for_each(now.points, [&](const Vec3& point) { box.extend(point); });
            squashes_[i] = {.low = box.min(), .high = box.max(), .flat = flat};
            centres.emplace_back(now.world_from_frame * now.centre);
            rotations_.emplace_back(now.world_from_frame.linear());
            stretches_.push_back(now.stretch);
        }
        jolts_ = jolts_of(centres, rotations_, settings.rate);
        for (const Knock& knock : knocks_in(jolts_)) {
            progress.check();
            lean_on(knock);
            hold_against(knock);
        }
    }

    std::vector<Squash> run(const Progress& progress) {
        const float lean_omega = lean_slowness * omega_;
        Mode<Mat3> pressure(omega_, settings_, drawn_out(0));
        Mode<Vec3> lean(lean_omega, settings_, Vec3::Zero());
        for (std::size_t i = 0; i < squashes_.size(); ++i) {
            progress.report(static_cast<double>(i) / static_cast<double>(squashes_.size()));
            if (pressure.amount().norm() + lean.amount().norm() + holds_[i].norm() > 1e-5F) {
                shape(i, pressure.amount(), lean.amount());
            }
            const Jolt& jolt = jolts_[i];
            pressure.advance_toward(drawn_out(i) + pressed(i, jolt.lift * jolt.up) + pressed(i, jolt.blow));
            // The mass is half way up.
            lean.advance_toward(-2 * jolt.grip / (lean_omega * lean_omega * size_along(i, jolt.up)));
        }
        return std::move(squashes_);
    }

private:
    [[nodiscard]] Vec3 sizes(std::size_t i) const { return (squashes_[i].high - squashes_[i].low).cwiseMax(1e-6F); }

    /// A thin thing counts as thicker, or any blow would spread it wide.
    [[nodiscard]] float size_along(std::size_t i, const Vec3& direction) const {
        return std::max(sizes(i).cwiseProduct(rotations_[i].conjugate() * direction).norm(), sizes(i).maxCoeff() / 2);
    }

    [[nodiscard]] Mat3 pressed(std::size_t i, const Vec3& push) const {
        const Vec3 along = push.normalized();
        return push.norm() / (omega_ * omega_ * size_along(i, along)) * along * along.transpose();
    }

    /// Speed is judged against that of a fall through twice its own size.
    [[nodiscard]] Mat3 drawn_out(std::size_t i) const {
        const Vec3& velocity = jolts_[i].velocity;
        const float brisk = 4 * standard_gravity * sizes(i).maxCoeff();
        return -0.2F * stretches_[i] / (velocity.squaredNorm() + brisk) * velocity * velocity.transpose();
    }

    /// Anchors the side that meets a wall or a ceiling, from just before until it has stopped shaking.
    void lean_on(const Knock& knock) {
        const float swing = std::min(pi / omega_, 0.25F) * rate_;
        const auto first = static_cast<float>(knock.first);
        const auto last = static_cast<float>(knock.last);
        const Vec3 side = knock.from_ground ? Vec3::Zero() : knock.normal;
        const auto end = std::min(sides_.size(), static_cast<std::size_t>(last + 12 * swing));
        for (auto i = static_cast<std::size_t>(std::max(first - swing, 0.0F)); i < end; ++i) {
            const auto at = static_cast<float>(i);
            const float share = smoothstep(first - swing - 1, first, at) * smoothstep(12, 8, (at - last) / swing);
            // The ground takes the place of a ceiling, and leaves a wall be.
            sides_[i] += share * (knock.from_ground ? Vec3(0, -sides_[i].y(), 0) : Vec3(side - sides_[i]));
        }
    }

    /// A rigid thing bounces off at once. A soft one stays while it is squashed, and then catches up.
    void hold_against(const Knock& knock) {
        if (knock.speed_in <= 0 || knock.speed_out <= 0) {
            return;
        }
        const auto reach = [&](std::size_t i) {
            const Contents now = contents_(i);
            return lowest(now.points, rotations_[i].conjugate() * knock.normal) +
                   now.world_from_frame.translation().dot(knock.normal);
        };
        std::size_t deepest = knock.first;
        while (deepest < knock.last && jolts_[deepest + 1].velocity.dot(knock.normal) < 0) {
            ++deepest;
        }
        float surface = reach(deepest);
        if (knock.last == knock.first + 1) {
            // The bounce fell between the two samples, where the ways in and out cross.
            const float before = reach(knock.first);
            const float crossing =
                (before - reach(knock.last) + knock.speed_out / rate_) / (knock.speed_in + knock.speed_out);
            surface = std::min(surface, before - knock.speed_in * std::clamp(crossing, 0.0F, 1 / rate_));
        }
        const float hold = std::min(2.8F / omega_, longest_hold) * rate_;
        const float share = std::min(knock.speed_in / knock.speed_out, 1.0F);
        const auto end = std::min(holds_.size(), deepest + static_cast<std::size_t>(3.5F * hold));
        float held = 0;
        for (std::size_t i = deepest + 1; i < end; ++i) {
            const float gap = std::max(reach(i) - surface, 0.0F);
            const float caught_up = std::max((static_cast<float>(i - deepest) - hold) / (2.5F * hold), 0.0F);
            held = caught_up > 0 ? held : gap;
            const float back = share * std::min(gap, held * (1 - caught_up) * (1 - caught_up));
            holds_[i] -= (holds_[i].dot(knock.normal) + back) * knock.normal;
        }
    }

    void shape(std::size_t i, const Mat3& pressure, const Vec3& leaning) {
        const Contents now = contents_(i);
        Squash& squash = squashes_[i];
        // Into the contents' frame, and onto their plane if they are flat.
        const Mat3 space = Mat3::Identity() - squash.flat * squash.flat.transpose();
        const Mat3 own = space * now.world_from_frame.linear().transpose();
        const float dimensions = squash.flat.isZero() ? 3 : 2;

        const Vec3 up = own * jolts_[i].up;
        squash.up = up.norm() > 0.1F ? up.normalized() : squash.flat.unitOrthogonal();
        squash.bottom = lowest(now.points, squash.up);
        squash.height = std::max(-lowest(now.points, -squash.up) - squash.bottom, 0.01F * sizes(i).maxCoeff());

        const Mat3 pressing = own * pressure * own.transpose();
        Mat3 strain = (pressing.trace() * space - dimensions * pressing) / (dimensions - 1);
        const auto along_axis = [&] { return strain.norm() * std::sqrt(1 - 1 / dimensions); };
        strain *= now.exaggeration * softening(along_axis(), natural_squash);
        strain *= softening(along_axis(), greatest_squash);

        Vec3 lean = own * leaning;
        lean -= lean.dot(squash.up) * squash.up;
        lean *= now.exaggeration * softening(lean.norm(), natural_lean);
        lean *= softening(lean.norm(), greatest_lean);

        const Mat3 stretching = exponential(strain);
        squash.linear = (Mat3::Identity() + lean * squash.up.transpose()) * stretching;
        if (settings_.curves) {
            const float flattening = 0.6F * std::max(-squash.up.dot(strain * squash.up), 0.0F);
            squash.bulge = flattening * softening(flattening, greatest_bulge);
            squash.bend = 0.7F * squash.height * lean;
        }
        anchor(squash, now, own * sides_[i]);
        squash.shift += std::min(now.exaggeration, 1.0F) * now.world_from_frame.linear().transpose() * holds_[i];
    }

    /// Moves it so that it reaches as far down as it did, and as far toward what its side has met.
    static void anchor(Squash& squash, const Contents& now, const Vec3& side) {
        const Vec3 foot = now.centre + (squash.bottom - now.centre.dot(squash.up)) * squash.up;
        squash.shift = foot - squash.linear * foot;
        std::vector<Vec3> moved = now.points;
        const bool is_bent = squash.is_curved() && side.norm() > 1e-3F;
        const std::optional<Lattice> lattice = is_bent ? std::optional(squash.curving()) : std::nullopt;
        for (Vec3& point : moved) {
            point = squash.linear * (lattice ? Vec3(point + lattice->offset_at(point)) : point);
        }
        const auto bring_back = [&](const Vec3& normal, float share) {
            const float off = lowest(moved, normal) + squash.shift.dot(normal) - lowest(now.points, normal);
            squash.shift -= share * off * normal;
        };
        bring_back(side.normalized(), side.norm());
        bring_back(squash.up, 1 + std::min(side.dot(squash.up), 0.0F));
    }

    const std::function<Contents(std::size_t)>& contents_;
    SquashSettings settings_;
    float rate_;
    float omega_;
    std::vector<Squash> squashes_;
    std::vector<Quat> rotations_;
    std::vector<float> stretches_;
    std::vector<Jolt> jolts_;
    std::vector<Vec3> sides_;  ///< the normal of a wall or a ceiling, times how firmly it is anchored there
    std::vector<Vec3> holds_;
};

}  // namespace

std::vector<Squash> squash_and_stretch(std::size_t count, const std::function<Contents(std::size_t)>& contents,
                                       const SquashSettings& settings, Progress progress) {
    if (count == 0 || contents(0).points.empty()) {
        return {};
    }
    SquashRun run(count, contents, settings, progress.part(0.5));
    return run.run(progress.part(0.5));
}

}  // namespace toile::physics
