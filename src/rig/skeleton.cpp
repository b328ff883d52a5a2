#include "toile/rig/skeleton.h"

#include <fmt/format.h>

#include <cmath>

#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/rig/joint_angles.h"

namespace toile {
namespace {

template <class Named>
std::optional<int> index_of(const std::vector<Named>& items, std::string_view name) {
    const auto item = std::ranges::find(items, name, &Named::name);
    return item == items.end() ? std::nullopt : std::optional(static_cast<int>(item - items.begin()));
}

Quat from_rest(const Joint& joint, const Quat& rotation) {
    return joint.rest.rotation.conjugate() * rotation;
}

Quat followed_turn(const Drive& drive, const Quat& driver) {
    if (drive.axis.isZero()) {
        return from_rotation_vector(drive.share * rotation_vector(driver));
    }
    // Twist has no meaning where the limb points straight back along its axis, and jumps there: fade it out.
    const float defined = smoothstep(0.05F, 0.35F, std::hypot(driver.w(), driver.vec().dot(drive.axis)));
    return turn(defined * drive.share * twist_angle(driver, drive.axis), drive.axis);
}

}  // namespace

Affine Transform::matrix() const {
    Affine result = Affine::Identity();
    result.linear() = rotation.toRotationMatrix() * scale.asDiagonal();
    result.translation() = translation;
    return result;
}

std::optional<int> Skeleton::find_joint(std::string_view name) const {
    return index_of(joints, name);
}

std::optional<int> Skeleton::find_site(std::string_view name) const {
    return index_of(sites, name);
}

int Skeleton::joint(std::string_view name) const {
    if (const auto index = find_joint(name)) {
        return *index;
    }
    std::vector<std::string> names(joints.size());
    std::ranges::transform(joints, names.begin(), &Joint::name);
    throw_unknown_name("joint", name, names);
}

void Skeleton::validate() const {
    const auto count = static_cast<int>(joints.size());
    for (int j = 0; j < count; ++j) {
        const Joint& item = joints[j];
        if (item.parent < -1 || item.parent >= j) {
            throw Error(fmt::format("joint '{}' comes before its parent", item.name));
        }
        if (item.drive && (item.drive->source < 0 || item.drive->source >= count)) {
            throw Error(fmt::format("joint '{}' is driven by a joint that is not there", item.name));
        }
    }
    for (const Site& site : sites) {
        if (site.joint < 0 || site.joint >= count) {
            throw Error(fmt::format("site '{}' is on a joint that is not there", site.name));
        }
    }
}

Pose rest_pose(const Skeleton& skeleton) {
    Pose pose(skeleton.joints.size());
    std::ranges::transform(skeleton.joints, pose.begin(), &Joint::rest);
    return pose;
}

std::vector<Affine> joint_frames(const Skeleton& skeleton, const Pose& pose) {
    TOILE_ASSERT(pose.size() == skeleton.joints.size());
    std::vector<Affine> frames(pose.size());
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const int parent = skeleton.joints[j].parent;
        frames[j] = parent < 0 ? pose[j].matrix() : frames[parent] * pose[j].matrix();
    }
    return frames;
}

float twist_angle(const Quat& rotation, const Vec3& axis) {
    const float sign = rotation.w() < 0 ? -1.0F : 1.0F;
    return 2 * std::atan2(sign * rotation.vec().dot(axis), sign * rotation.w());
}

void drive_joints(const Skeleton& skeleton, Pose& pose) {
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const Joint& joint = skeleton.joints[j];
        if (const auto& drive = joint.drive) {
            const Quat driver = from_rest(skeleton.joints[drive->source], pose[drive->source].rotation);
            pose[j].rotation = joint.rest.rotation * followed_turn(*drive, driver);
            pose[j].scale = joint.rest.scale.cwiseProduct(Vec3::Ones() + drive->swell * driver.vec().squaredNorm());
        }
    }
}

Vec3 joint_angles(const Joint& joint, const Quat& rotation) {
    const Vec3 axis = joint.limits.value_or(JointLimits{}).axis;
    const Quat turned = from_rest(joint, rotation);
    const float twist = twist_angle(turned, axis);
    return rotation_vector(turned * turn(-twist, axis)) + twist * axis;
}

Quat joint_rotation(const Joint& joint, const Vec3& angles) {
    const Vec3 axis = joint.limits.value_or(JointLimits{}).axis;
    const float twist = angles.dot(axis);
    return joint.rest.rotation * from_rotation_vector(angles - twist * axis) * turn(twist, axis);
}

Quat within_limits(const Joint& joint, const Quat& rotation) {
    if (!joint.limits) {
        return rotation;
    }
    const Vec3 angles = joint_angles(joint, rotation);
    const Vec3 allowed = angles.cwiseMax(joint.limits->lower).cwiseMin(joint.limits->upper);
    return allowed == angles ? rotation : joint_rotation(joint, allowed);
}

}  // namespace toile
