#include "toile/motion/stored_pose.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/rig/sides.h"

namespace toile {
namespace {

/// A skeleton at rest, in the figure's frame.
struct Resting {
    const Skeleton& skeleton;
    std::vector<Affine> frames = joint_frames(skeleton, rest_pose(skeleton));

    [[nodiscard]] Mat3 parent_axes(int joint) const {
        const int parent = skeleton.joints[joint].parent;
        return parent < 0 ? Mat3::Identity() : Mat3(frames[parent].linear());
    }

    [[nodiscard]] float height(int joint) const { return std::max(frames[joint].translation().y(), 0.01F); }

    /// The figure's up, in a joint's own frame.
    [[nodiscard]] Vec3 up(int joint) const { return (frames[joint].linear().inverse() * Vec3::UnitY()).normalized(); }
};

/// Reflects what one joint does onto its partner.
class Mirror {
public:
    explicit Mirror(const Skeleton& skeleton) : resting_{skeleton}, partners_(partners_of(skeleton)) {
        Vec3 across = Vec3::Zero();
        for (std::size_t j = 0; j < partners_.size(); ++j) {
            across += (resting_.frames[j].translation() - resting_.frames[partners_[j]].translation()).cwiseAbs();
        }
        int axis = 0;
        across.maxCoeff(&axis);
        flip_(axis, axis) = -1;
    }

    [[nodiscard]] int partner(int joint) const { return partners_[joint]; }
    [[nodiscard]] Vec3 flipped(const Vec3& vector) const { return flip_ * vector; }

    /// Of a turn from rest.
    [[nodiscard]] Quat turn_of(int joint, const Quat& turned) const {
        const Mat3 across = axes(partner(joint)).transpose() * flip_ * axes(joint);
        return from_rotation_vector(std::copysign(1.0F, across.determinant()) * across * rotation_vector(turned));
    }

    [[nodiscard]] Vec3 shift_of(int joint, const Vec3& shift) const {
        return resting_.parent_axes(partner(joint)).inverse() * flipped(resting_.parent_axes(joint) * shift);
    }

private:
    [[nodiscard]] Mat3 axes(int joint) const { return resting_.frames[joint].linear().colwise().normalized(); }

    Resting resting_;
    std::vector<int> partners_;
    Mat3 flip_ = Mat3::Identity();
};

Quat turn_from_rest(const Joint& joint, const Transform& posed) {
    return joint.rest.rotation.conjugate() * posed.rotation;
}

/// The part of a turn that is about `up`, and comes last.
Quat heading_of(const Quat& turned, const Vec3& up) {
    return turn(twist_angle(turned, up), up);
}

}  // namespace

void StoredPose::validate() const {
    if (trimmed(name).empty()) {
        throw Error("a pose needs a name");
    }
    for (const auto& [joint, rotation] : turns) {
        if (!(std::abs(rotation.norm() - 1) < 1e-3F)) {
            throw Error(fmt::format("the turn of {} must be a quaternion of length 1", joint));
        }
    }
}

int hips_of(const Skeleton& skeleton) {
    std::vector<int> children(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) {
        if (joint.parent >= 0 && !joint.drive) {
            ++children[joint.parent];
        }
    }
    const auto fork = std::ranges::find_if(children, [](int count) { return count > 1; });
    return fork == children.end() ? 0 : static_cast<int>(fork - children.begin());
}

std::vector<int> branch_from(const Skeleton& skeleton, int joint) {
    std::vector<int> branch{joint};
    for (int j = joint + 1; j < std::ssize(skeleton.joints); ++j) {
        if (std::ranges::binary_search(branch, skeleton.joints[j].parent)) {
            branch.push_back(j);
        }
    }
    return branch;
}

std::vector<int> partners_of(const Skeleton& skeleton) {
    std::vector<int> partners;
    partners.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) {
        const auto sided = sided_name(joint.name);
        const auto other = sided ? skeleton.find_joint(sided->other) : std::nullopt;
        partners.push_back(other.value_or(static_cast<int>(partners.size())));
    }
    return partners;
}

StoredPose stored_pose(const Skeleton& skeleton, const Pose& pose, std::span<const int> joints) {
    const Resting resting{skeleton};
    const int hips = hips_of(skeleton);
    StoredPose stored;
    for (const int j : joints) {
        const Joint& joint = skeleton.joints[j];
        Quat turned = turn_from_rest(joint, pose[j]);
        if (j == hips) {
            turned = heading_of(turned, resting.up(j)).conjugate() * turned;
            const Vec3 shift = resting.parent_axes(j) * (pose[j].translation - joint.rest.translation);
            stored.hips = shift.y() / resting.height(j);
        }
        if (!joint.drive && j >= hips) {
            stored.turns[joint.name] = turned.normalized();
        }
    }
    return stored;
}

std::size_t apply_pose(const StoredPose& stored, const Skeleton& skeleton, float share, Pose& pose) {
    const Resting resting{skeleton};
    const int hips = hips_of(skeleton);
    std::size_t count = 0;
    for (const auto& [name, turned] : stored.turns) {
        const auto j = skeleton.find_joint(name);
        if (!j) {
            continue;
        }
        const Joint& joint = skeleton.joints[*j];
        const Quat heading =
            *j == hips ? heading_of(turn_from_rest(joint, pose[hips]), resting.up(hips)) : Quat::Identity();
        pose[*j].rotation =
            within_limits(joint, pose[*j].rotation.slerp(share, joint.rest.rotation * heading * turned).normalized());
        ++count;
    }
    if (stored.hips && count > 0) {
        const Mat3 axes = resting.parent_axes(hips);
        const float now = (axes * (pose[hips].translation - skeleton.joints[hips].rest.translation)).y();
        pose[hips].translation +=
            share * (*stored.hips * resting.height(hips) - now) * (axes.inverse() * Vec3::UnitY());
    }
    drive_joints(skeleton, pose);
    return count;
}

StoredPose mirrored(const StoredPose& stored, const Skeleton& skeleton) {
    const Mirror mirror(skeleton);
    StoredPose other{.name = stored.name, .hips = stored.hips};
    for (const auto& [name, turned] : stored.turns) {
        if (const auto joint = skeleton.find_joint(name)) {
            other.turns[skeleton.joints[mirror.partner(*joint)].name] = mirror.turn_of(*joint, turned);
        }
    }
    return other;
}

Pose mirrored(const Pose& pose, const Skeleton& skeleton) {
    const Mirror mirror(skeleton);
    Pose other = pose;
    for (int j = 0; j < std::ssize(pose); ++j) {
        const Joint& joint = skeleton.joints[j];
        const Transform& rest = skeleton.joints[mirror.partner(j)].rest;
        other[mirror.partner(j)] = {rest.translation + mirror.shift_of(j, pose[j].translation - joint.rest.translation),
                                    rest.rotation * mirror.turn_of(j, turn_from_rest(joint, pose[j])),
                                    pose[mirror.partner(j)].scale};
    }
    drive_joints(skeleton, other);
    return other;
}

}  // namespace toile
