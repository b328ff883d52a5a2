#include "fixes/pose_space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace toile {
namespace {

/// The squared cosine of half the angle between two turns. It is taken in doubles, and does not trust their lengths:
/// distances come from one minus this, where a float's rounding would be a twentieth of a degree.
double likeness(const Quat& a, const Quat& b) {
    const Eigen::Vector4d p = a.coeffs().cast<double>();
    const Eigen::Vector4d q = b.coeffs().cast<double>();
    const double dot = p.dot(q);
    return std::min(dot * dot / (p.squaredNorm() * q.squaredNorm()), 1.0);
}

/// How far apart two poses' rotation matrices are. Unlike the angle, this is a distance in a flat space, so the
/// system of radial functions is positive definite for any poses.
double chord(std::span<const Quat> a, std::span<const Quat> b = {}) {
    double sum = 0;
    for (std::size_t j = 0; j < a.size(); ++j) {
        sum += 1 - likeness(a[j], b.empty() ? Quat::Identity() : b[j]);
    }
    return std::sqrt(sum);
}

/// 0 where the joints have left the bind pose at a right angle to the way to the fix, or wider: a fix for an arm that
/// is raised in front has nothing to say of one that is raised to the side.
float relevance(std::span<const Quat> fix, std::span<const Quat> at) {
    const double to_fix = pose_angle(fix);
    const double to_here = pose_angle(at);
    const double between = pose_angle(fix, at);
    const double cosine = (to_fix * to_fix + to_here * to_here - between * between) / (2 * to_fix * to_here + 1e-30);
    return smoothstep(0.05F, 0.5F, static_cast<float>(cosine));
}

/// Linear blending shrinks the skin at a joint by the cosine of half its turn, and a fix is stored larger by as much.
/// At a lesser turn it would come out larger than it was made, so it is scaled back.
float shrinkage(std::span<const Quat> fix, std::span<const Quat> at) {
    const auto kept = [](const Quat& turned) { return std::max(std::abs(turned.w()), 0.1F); };
    float share = 1;
    for (std::size_t j = 0; j < fix.size(); ++j) {
        share = std::min(share, kept(fix[j]) / kept(at[j]));
    }
    return share;
}

}  // namespace

std::vector<Quat> turns_from_bind(const Figure& figure, std::span<const int> joints, const Pose& pose) {
    std::vector<Quat> turns;
    turns.reserve(joints.size());
    for (const int joint : joints) {
        turns.push_back((pose[joint].rotation * figure.bind_pose[joint].rotation.conjugate()).normalized());
    }
    return turns;
}

double pose_angle(std::span<const Quat> a, std::span<const Quat> b) {
    double sum = 0;
    for (std::size_t j = 0; j < a.size(); ++j) {
        const double angle = 2 * std::acos(std::sqrt(likeness(a[j], b.empty() ? Quat::Identity() : b[j])));
        sum += angle * angle;
    }
    return std::sqrt(sum);
}

std::optional<std::vector<int>> joints_of(const FixRegion& region, const Skeleton& skeleton) {
    std::vector<int> joints;
    for (const std::string& name : region.joints) {
        const auto joint = skeleton.find_joint(name);
        if (!joint) {
            return std::nullopt;
        }
        joints.push_back(*joint);
    }
    return joints;
}

PoseSpace::PoseSpace(std::vector<Quat> turns, std::size_t count)
    : turns_(std::move(turns)), count_(count), joints_(count == 0 ? 0 : turns_.size() / count), from_bind_(count) {
    for (std::size_t i = 0; i < count_; ++i) {
        from_bind_(i) = chord(pose(i));
        at_bind_ = pose_angle(pose(i)) < same_pose ? i : at_bind_;
    }
}

std::vector<float> PoseSpace::weights(std::span<const Quat> at, FixBlend blend) const {
    std::vector<float> weights(count_, 0);
    if (count_ == 0) {
        return weights;
    }
    Vector shares = blend == FixBlend::radial ? radial_weights(distances(at)) : nearest_weights(distances(at));
    // Shares too small to see would only cost time. Lowering all of them, rather than dropping those, leaves no step.
    shares = (shares.array() - 0.02 * shares.maxCoeff()).max(0);
    shares /= shares.sum();
    if (at_bind_) {
        shares(*at_bind_) += shares(count_);
    }
    for (std::size_t i = 0; i < count_; ++i) {
        if (shares(i) > 0) {
            const bool fades = blend == FixBlend::radial && i != at_bind_;
            weights[i] = static_cast<float>(shares(i)) * (fades ? relevance(pose(i), at) * shrinkage(pose(i), at) : 1);
        }
    }
    return weights;
}

std::size_t PoseSpace::bytes(FixBlend blend) const {
    return turns_.size() * sizeof(Quat) + count_ * (blend == FixBlend::radial ? count_ + 1 : 1) * sizeof(double);
}

Vector PoseSpace::distances(std::span<const Quat> at) const {
    Vector all(count_ + 1);
    for (std::size_t i = 0; i < count_; ++i) {
        all(i) = chord(pose(i), at);
    }
    all(count_) = chord(at);
    return all;
}

/// The radial function is the distance itself, over a constant. It has no width to choose; along a line it is linear
/// between the poses and level beyond them; and poses that nearly coincide share one weight, where a smooth function
/// would give them great and opposite ones. Measuring from the bind pose takes the constant out of the system.
Vector PoseSpace::radial_weights(const Vector& distances) const {
    const auto kernels = [&](const Vector& from) -> Vector {
        return (from_bind_.array() + from(count_) - from.head(count_).array()) / 2;
    };
    std::call_once(solved_, [&] {
        Matrix overlaps(count_, count_);
        for (std::size_t i = 0; i < count_; ++i) {
            overlaps.col(i) = kernels(this->distances(pose(i)));
        }
        overlaps.diagonal().array() += 1e-6;
        cardinal_ = solve_positive(overlaps, Matrix::Identity(count_, count_));
    });
    const Vector here = kernels(distances);
    Vector weights(count_ + 1);
    for (std::size_t i = 0; i < count_; ++i) {
        weights(i) = cardinal_.col(i).dot(here);
    }
    weights(count_) = 1 - weights.head(count_).sum();
    return weights;
}

/// One over the distance, less that of the first pose that is left out, so that a pose fades before it is dropped.
Vector PoseSpace::nearest_weights(Vector distances) const {
    constexpr std::ptrdiff_t nearest = 4;
    constexpr double never = std::numeric_limits<double>::infinity();
    if (at_bind_) {
        distances(count_) = never;
    }
    std::vector<double> sorted(distances.begin(), distances.end());
    sorted.resize(std::max<std::size_t>(sorted.size(), nearest + 1), never);
    std::ranges::nth_element(sorted, sorted.begin() + nearest);
    // Where the nearest are all as far as that one, they share alike.
    return ((distances.array() + 1e-9).inverse() - 1 / (1.001 * sorted[nearest] + 2e-9)).max(0);
}

}  // namespace toile
