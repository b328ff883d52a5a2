#include "learn/pose_steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "toile/core/error.h"
#include "toile/core/linear.h"

namespace toile {
namespace {

constexpr int most_joints = 600;

using Block = Eigen::Matrix<double, 6, 3>;

Mat3 cross_matrix(const Vec3& v) {
    return (Mat3() << 0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0).finished();
}

/// How three unknowns move one joint and all below it: an angular velocity, then the velocity at the origin.
struct Lever {
    int joint = 0;
    int unknown = 0;
    Block motion;
};

Block turning_about(const Vec3& centre, const Mat3& axes) {
    return (Block() << axes.cast<double>(), Mat3(cross_matrix(centre) * axes).cast<double>()).finished();
}

/// The unknowns are a small turn of each joint in its parent's frame, and after those a move of each root.
std::vector<Lever> levers_of(const Skeleton& skeleton, const Pose& pose, std::span<const Affine> frames) {
    constexpr float nudge = 0.01F;
    std::array<Pose, 4> nudged{pose, pose, pose, pose};
    for (int axis = 0; axis < 4; ++axis) {
        for (std::size_t j = 0; axis < 3 && j < pose.size(); ++j) {
            nudged[axis][j].rotation = turn(nudge, Vec3::Unit(axis)) * pose[j].rotation;
        }
        drive_joints(skeleton, nudged[axis]);
    }
    std::vector<Lever> levers;
    auto next = static_cast<int>(3 * pose.size());
    for (int j = 0; j < std::ssize(pose); ++j) {
        const Joint& joint = skeleton.joints[j];
        Mat3 axes = joint.parent < 0 ? Mat3::Identity() : turning_part(frames[joint.parent]);
        if (joint.drive) {
            Mat3 follows;
            for (int axis = 0; axis < 3; ++axis) {
                follows.col(axis) = rotation_vector(nudged[axis][j].rotation * nudged[3][j].rotation.conjugate());
            }
            axes *= follows / nudge;
        }
        levers.push_back(
            {j, 3 * (joint.drive ? joint.drive->source : j), turning_about(frames[j].translation(), axes)});
        if (joint.parent < 0) {
            levers.push_back({j, next, (Block() << Eigen::Matrix3d::Zero(), Eigen::Matrix3d::Identity()).finished()});
            next += 3;
        }
    }
    return levers;
}

/// The normal equations in a free motion of each joint with all that hangs from it. Summing over the tree once is
/// far quicker than following each point's chain of joints.
struct Motions {
    Matrix square;
    Vector slope;
    float typical_miss = 0;

    Motions(const Skeleton& skeleton, std::span<const Affine> frames, std::span<const Pull> pulls)
        : square(Matrix::Zero(6 * std::ssize(frames), 6 * std::ssize(frames))), slope(Vector::Zero(square.rows())) {
        std::vector<Vec3> misses;
        std::vector<float> lengths;
        for (const Pull& pull : pulls) {
            const Vec3& miss = misses.emplace_back(pull.target - pull.point->position(frames));
            typical_miss += lengths.emplace_back(std::sqrt(miss.dot(pull.metric * miss))) / std::ssize(pulls);
        }
        for (std::size_t p = 0; p < pulls.size(); ++p) {
            const float trust = lengths[p] > 0 ? typical_miss / std::hypot(typical_miss, 3 * lengths[p]) : 1;
            add(*pulls[p].point, frames, trust * pulls[p].metric, misses[p]);
        }
        for (auto j = std::ssize(frames) - 1; j > 0; --j) {
            if (const int parent = skeleton.joints[j].parent; parent >= 0) {
                square.middleRows<6>(6 * parent) += square.middleRows<6>(6 * j);
                square.middleCols<6>(6 * parent) += square.middleCols<6>(6 * j);
                slope.segment<6>(6 * parent) += slope.segment<6>(6 * j);
            }
        }
    }

    void add(const HeldPoint& point, std::span<const Affine> frames, const Mat3& metric, const Vec3& miss) {
        const auto& [joints, weights] = point.influences;
        std::array<Block, max_influences> moves;
        for (int a = 0; a < max_influences && weights[a] > 0; ++a) {
            const Vec3 at = frames[joints[a]] * point.in_joints[a];
            moves[a] << weights[a] * cross_matrix(at).cast<double>(), weights[a] * Eigen::Matrix3d::Identity();
            const Block weighed = moves[a] * metric.cast<double>();
            slope.segment<6>(6 * joints[a]) += weighed * miss.cast<double>();
            for (int b = 0; b <= a; ++b) {
                const Eigen::Matrix<double, 6, 6> both = weighed * moves[b].transpose();
                square.block<6, 6>(6 * joints[a], 6 * joints[b]) += both;
                if (b != a) {
                    square.block<6, 6>(6 * joints[b], 6 * joints[a]) += both.transpose();
                }
            }
        }
    }
};

Pose moved_by(const Skeleton& skeleton, Pose pose, const Eigen::VectorXf& step) {
    const auto count = static_cast<int>(pose.size());
    for (int j = 0, moves = 3 * count; j < count; ++j) {
        const Vec3 by = step.segment<3>(3 * j);
        pose[j].rotation = (from_rotation_vector(by / std::max(1.0F, 2 * by.norm())) * pose[j].rotation).normalized();
        if (skeleton.joints[j].parent < 0) {
            pose[j].translation += step.segment<3>(moves);
            moves += 3;
        }
    }
    return pose;
}

}  // namespace

HeldPoint::HeldPoint(const Influences& holds, std::span<const Affine> joint_from_bind, const Vec3& position,
                     const Vec3& bind_normal)
    : influences(holds), normal(joint_from_bind[holds.joints[0]].linear() * bind_normal) {
    for (int i = 0; i < max_influences; ++i) {
        in_joints[i] = joint_from_bind[holds.joints[i]] * position;
    }
}

Vec3 HeldPoint::position(std::span<const Affine> frames) const {
    Vec3 sum = Vec3::Zero();
    for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
        sum += influences.weights[i] * (frames[influences.joints[i]] * in_joints[i]);
    }
    return sum;
}

Mat3 turning_part(const Affine& frame) {
    const float determinant = frame.linear().determinant();
    return std::isnormal(determinant) ? Mat3(frame.linear() / std::cbrt(determinant)) : Mat3::Identity();
}

Pose step_towards(const Skeleton& skeleton, const Pose& pose, const Pose& start, std::span<const Pull> pulls,
                  const Restraint& restraint) {
    const auto count = static_cast<int>(pose.size());
    if (count > most_joints) {
        throw Error(fmt::format("a pose is estimated for at most {} joints, not {}", most_joints, count));
    }
    const std::vector<Affine> frames = joint_frames(skeleton, pose);
    const std::vector<Lever> levers = levers_of(skeleton, pose, frames);
    const Motions motions(skeleton, frames, pulls);

    Matrix square = Matrix::Zero(3 * std::ssize(levers), 3 * std::ssize(levers));
    Vector slope = Vector::Zero(square.rows());
    for (const Lever& a : levers) {
        slope.segment<3>(a.unknown) += a.motion.transpose() * motions.slope.segment<6>(6 * a.joint);
        for (const Lever& b : levers) {
            const Block moved = motions.square.block<6, 6>(6 * a.joint, 6 * b.joint) * b.motion;
            square.block<3, 3>(a.unknown, b.unknown) += a.motion.transpose() * moved;
        }
    }
    if (!square.allFinite() || !slope.allFinite()) {
        throw Error("its coordinates are too large to fit a pose to");
    }
    square.diagonal() *= 1 + 1e-6;
    square.diagonal().tail(square.rows() - 3 * count).array() += 0.1;
    std::vector<int> limited;
    for (int j = 0; j < count; ++j) {
        const Joint& joint = skeleton.joints[j];
        Eigen::Array3d stiffness = Eigen::Array3d::Constant(restraint.reluctance * std::pow(motions.typical_miss, 2));
        // A clip may go past a limit, and then the example may too.
        if (restraint.limits && joint.limits && joint.parent >= 0 && !joint.drive &&
            within_limits(joint, start[j].rotation).angularDistance(start[j].rotation) < 0.01F) {
            limited.push_back(j);
            stiffness /= (joint.limits->upper - joint.limits->lower).cast<double>().array().max(0.1).min(2).square();
        }
        const Vec3 back = rotation_vector(start[j].rotation * pose[j].rotation.conjugate());
        slope.segment<3>(3 * j).array() += stiffness * back.cast<double>().array();
        square.diagonal().segment<3>(3 * j).array() += stiffness + std::pow(restraint.caution, 2) + 1e-12;
    }

    // A joint that would pass its limit is held there, and the others are solved again to make up for it.
    Pose next;
    bool held = true;
    for (int round = 0; held && round < 3; ++round) {
        const Vector step = solve_positive(square, slope);
        next = moved_by(skeleton, pose, step.cast<float>());
        held = false;
        for (const int j : limited) {
            const Quat allowed = within_limits(skeleton.joints[j], next[j].rotation);
            const Eigen::Vector3d inwards = rotation_vector(allowed * next[j].rotation.conjugate()).cast<double>();
            next[j].rotation = allowed;
            if (inwards.norm() > 1e-3) {
                const Eigen::Vector3d axis = inwards.normalized();
                const Eigen::Matrix3d hold = 10 * square.block<3, 3>(3 * j, 3 * j).trace() * axis * axis.transpose();
                square.block<3, 3>(3 * j, 3 * j) += hold;
                slope.segment<3>(3 * j) +=
                    hold * rotation_vector(allowed * pose[j].rotation.conjugate()).cast<double>();
                held = true;
            }
        }
    }
    drive_joints(skeleton, next);
    return next;
}

}  // namespace toile
