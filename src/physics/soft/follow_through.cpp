#include "toile/physics/follow_through.h"

#include <cmath>
#include <utility>

#include "jolts.h"
#include "rods.h"
#include "toile/core/linear.h"
#include "toile/rig/joint_angles.h"

namespace toile::physics {
namespace {

using Point = Eigen::Vector3d;
using Tensor = Eigen::Matrix3d;

constexpr float greatest_lag = radians(120);

/// Sums over the masses that a joint carries.
struct Load {
    double mass = 0;
    Point first_moment = Point::Zero();
    Tensor second_moment = Tensor::Zero();
    Point force = Point::Zero();
    Point torque = Point::Zero();

    void add(const Load& other) {
        mass += other.mass;
        first_moment += other.first_moment;
        second_moment += other.second_moment;
        force += other.force;
        torque += other.torque;
    }
    [[nodiscard]] Tensor moment_about(const Point& a, const Point& b) const {
        return second_moment - first_moment * a.transpose() - b * first_moment.transpose() + mass * b * a.transpose();
    }
};

/// Steps in the joints' own coordinates by BDF2, which is stable at any stiffness. The masses keep their momentum in
/// the world, so every effect of the animated motion follows without its derivatives.
class ChainRun {
public:
    ChainRun(const Skeleton& skeleton, std::span<const int> joints, const ChainMotion& motion,
             const ChainSprings& springs)
        : skeleton_(skeleton),
          joints_(joints),
          motion_(motion),
          springs_(springs),
          rods_(rods_of(skeleton, joints)),
          step_(1 / motion.rate),
          lags_(joints.size(), Vec3::Zero()),
          earlier_lags_(lags_) {
        for (int r = 0; r < std::ssize(rods_); ++r) {
            int depth = 0;
            for (int above = r; above >= 0; above = rods_[above].parent) {
                ++depth;
            }
            depth_ = std::max(depth_, depth);
        }
        find_jumps();
        settle();
    }

    [[nodiscard]] const std::vector<Vec3>& lags() const { return lags_; }

    void advance_to(std::size_t sample) {
        if (jumps_[sample]) {
            const Stance after = stance(sample, lags_);
            for (std::size_t p = 0; p < masses_.size(); ++p) {
                const Point jump = after.points[p] - step_ * masses_[p].velocity - masses_[p].place;
                masses_[p].place += jump;
                masses_[p].earlier_place += jump;
            }
        }
        step(sample);
    }

private:
    struct Mass {
        Point place;
        Point earlier_place;
        Point velocity = Point::Zero();
        Point earlier_velocity = Point::Zero();
    };

    /// In the world.
    struct Stance {
        std::vector<Point> pivots;
        std::vector<Tensor> axes;  ///< about which each lag turns
        std::vector<Point> points;
    };

    [[nodiscard]] const Transform& posed(std::size_t sample, std::size_t rod) const {
        return motion_.posed[sample * rods_.size() + rod];
    }

    [[nodiscard]] Stance stance(std::size_t sample, std::span<const Vec3> lags) const {
        Stance now;
        std::vector<Affine> frames(rods_.size());
        for (std::size_t r = 0; r < rods_.size(); ++r) {
            const Affine& parent = r == 0 ? motion_.world_from_parent[sample] : frames[rods_[r].parent];
            Transform local = posed(sample, r);
            Mat3 axes = parent.linear() * local.rotation.toRotationMatrix();
            for (int axis = 0; axis < 3; ++axis) {
                axes.col(axis).normalize();
            }
            local.rotation *= from_rotation_vector(lags[r]);
            frames[r] = parent * local.matrix();
            now.pivots.emplace_back(frames[r].translation().cast<double>());
            now.axes.emplace_back(std::copysign(1.0, axes.determinant()) * axes.cast<double>());
            for (const Vec3& point : rods_[r].points) {
                now.points.emplace_back((frames[r] * point).cast<double>());
            }
        }
        return now;
    }

    void find_jumps() {
        std::vector<Vec3> roots;
        std::vector<Vec3> tips;
        for (std::size_t sample = 0; sample < motion_.world_from_parent.size(); ++sample) {
            const Stance animated = stance(sample, lags_);
            roots.emplace_back(animated.pivots.front().cast<float>());
            tips.emplace_back(animated.points.back().cast<float>());
        }
        jumps_ = jumps_in(roots, motion_.rate);
        const std::vector<bool> of_tip = jumps_in(tips, motion_.rate);
        for (std::size_t sample = 0; sample < jumps_.size(); ++sample) {
            jumps_[sample] = jumps_[sample] || of_tip[sample];
        }
    }

    void settle() {
        for (const Point& point : stance(0, lags_).points) {
            masses_.push_back({point, point});
        }
        constexpr double settling_time = 4;
        for (int n = 0; springs_.gravity != 0 && n < settling_time * motion_.rate; ++n) {
            step(0);
            for (Mass& mass : masses_) {
                mass.velocity *= 1 - 6 * step_;
            }
        }
        const bool is_moving = jumps_.size() > 1 && !jumps_[1];
        const Stance next = stance(is_moving ? 1 : 0, lags_);
        for (std::size_t p = 0; p < masses_.size(); ++p) {
            const Point place = masses_[p].place;
            const Point move = next.points[p] - place;
            masses_[p] = {place, place - move, move / step_, move / step_};
        }
    }

    /// About the first pivot. Each mass is pulled toward where it would coast to.
    [[nodiscard]] std::vector<Load> loads(const Stance& now, double pull) const {
        const Point gravity(0, -standard_gravity * springs_.gravity, 0);
        std::vector<Load> all(rods_.size());
        for (std::size_t r = rods_.size(); r-- > 0;) {
            const double m = rods_[r].mass;
            for (std::size_t p = r * rod_points; p < (r + 1) * rod_points; ++p) {
                const Mass& mass = masses_[p];
                const Point coasted = mass.place + (mass.place - mass.earlier_place) / 3 +
                                      step_ / 9 * (8 * mass.velocity - 2 * mass.earlier_velocity);
                const Point arm = now.points[p] - now.pivots.front();
                const Point force = m * (pull * (coasted - now.points[p]) + gravity);
                all[r].add({m, m * arm, m * arm * arm.transpose(), force, arm.cross(force)});
            }
            if (r > 0) {
                all[rods_[r].parent].add(all[r]);
            }
        }
        return all;
    }

    /// One step of Gauss and Newton. A joint does not turn along its stop.
    [[nodiscard]] Matrix correction(std::size_t sample, std::span<const Vec3> lags, std::span<const Vec3> stops) const {
        const double pull = 9 / (4 * step_ * step_);
        const double omega = 2 * pi * springs_.frequency;
        const double drag = springs_.damping / (omega * step_);
        const Stance now = stance(sample, lags);
        const std::vector<Load> carried = loads(now, pull);
        Matrix system = Matrix::Zero(3 * std::ssize(rods_), 3 * std::ssize(rods_));
        Matrix torques(system.rows(), 1);
        for (int r = 0; r < std::ssize(rods_); ++r) {
            const Load& load = carried[r];
            const Point pivot = now.pivots[r] - now.pivots.front();
            for (int above = r; above >= 0; above = rods_[above].parent) {
                const Tensor moment = load.moment_about(now.pivots[above] - now.pivots.front(), pivot);
                const Tensor inertia = moment.trace() * Tensor::Identity() - moment;
                const Tensor block = pull * Tensor(now.axes[above].transpose() * inertia) * now.axes[r];
                system.block<3, 3>(3 * r, 3 * above) = block.transpose();
                system.block<3, 3>(3 * above, 3 * r) = block;
            }
            // Springs in a row add their softness (Dunkerley), so each is as much stiffer as the chain is long.
            const double inertia = std::max(load.moment_about(pivot, pivot).trace(), 1e-30);
            const double spring = depth_ * omega * omega * inertia;
            const Point stop = stops[r].cast<double>();
            const Point change = (3 * lags[r] - 4 * lags_[r] + earlier_lags_[r]).cast<double>();
            const double firmness = spring * (1 + 3 * drag);
            system.block<3, 3>(3 * r, 3 * r) +=
                firmness * Tensor::Identity() + 1e3 * (firmness + pull * inertia) * stop * stop.transpose();
            torques.block<3, 1>(3 * r, 0) = now.axes[r].transpose() * (load.torque - pivot.cross(load.force)) -
                                            spring * (lags[r].cast<double>() + drag * change);
        }
        return solve_positive(system, torques);
    }

    [[nodiscard]] Vec3 allowed(std::size_t sample, std::size_t rod, const Vec3& lag) const {
        const Quat& rotation = posed(sample, rod).rotation;
        return rotation_vector(rotation.conjugate() * lagged(skeleton_.joints[joints_[rod]], rotation, lag));
    }

    void step(std::size_t sample) {
        std::vector<Vec3> lags(rods_.size());
        std::vector<Vec3> stops(rods_.size(), Vec3::Zero());
        for (std::size_t r = 0; r < rods_.size(); ++r) {
            lags[r] = allowed(sample, r, 2 * lags_[r] - earlier_lags_[r]);
        }
        for (int round = 0, rounds = 2; round < rounds; ++round) {
            const Matrix turns = correction(sample, lags, stops);
            for (int r = 0; r < std::ssize(rods_) && turns.allFinite(); ++r) {
                const Vec3 change = turns.block<3, 1>(3 * r, 0).cwiseMax(-0.5).cwiseMin(0.5).cast<float>();
                const Vec3 wanted = rotation_vector(from_rotation_vector(change) * from_rotation_vector(lags[r]));
                lags[r] = allowed(sample, r, wanted);
                if (const Vec3 refused = wanted - lags[r]; refused.norm() > 1e-4F && stops[r].isZero()) {
                    stops[r] = refused.normalized();
                    rounds = 3;
                }
            }
        }
        const Stance now = stance(sample, lags);
        for (std::size_t p = 0; p < masses_.size(); ++p) {
            const Mass was = masses_[p];
            const Point velocity = (3 * now.points[p] - 4 * was.place + was.earlier_place) / (2 * step_);
            masses_[p] = {now.points[p], was.place, velocity, was.velocity};
        }
        earlier_lags_ = std::exchange(lags_, std::move(lags));
    }

    const Skeleton& skeleton_;
    std::span<const int> joints_;
    const ChainMotion& motion_;
    ChainSprings springs_;
    std::vector<Rod> rods_;
    double step_;
    int depth_ = 1;
    std::vector<bool> jumps_;
    std::vector<Mass> masses_;
    std::vector<Vec3> lags_;
    std::vector<Vec3> earlier_lags_;
};

}  // namespace

std::vector<Vec3> follow_through(const Skeleton& skeleton, std::span<const int> joints, const ChainMotion& motion,
                                 const ChainSprings& springs, const Progress& progress) {
    const std::size_t count = motion.world_from_parent.size();
    if (joints.empty() || count == 0) {
        return {};
    }
    ChainRun run(skeleton, joints, motion, springs);
    std::vector<Vec3> lags = run.lags();
    for (std::size_t sample = 1; sample < count; ++sample) {
        progress.report(static_cast<double>(sample) / static_cast<double>(count));
        run.advance_to(sample);
        lags.insert(lags.end(), run.lags().begin(), run.lags().end());
    }
    return lags;
}

Quat lagged(const Joint& joint, const Quat& rotation, const Vec3& lag) {
    const Vec3 held = lag.norm() > greatest_lag ? Vec3(greatest_lag * lag.normalized()) : lag;
    Quat turned = (rotation * from_rotation_vector(held)).normalized();
    if (!joint.limits) {
        return turned;
    }
    const Vec3 animated = joint_angles(joint, rotation);
    const Vec3 angles = joint_angles(joint, turned);
    const Vec3 within =
        angles.cwiseMax(joint.limits->lower.cwiseMin(animated)).cwiseMin(joint.limits->upper.cwiseMax(animated));
    return within == angles ? turned : joint_rotation(joint, within);
}

}  // namespace toile::physics
