#include "toile/body/armature.h"

namespace toile {
namespace {

Quat bind_from_rest(const JointTie& tie, const Quat& of_parent, std::span<const Vec3> cage) {
    if (!tie.aim) {
        return tie.level ? Quat::Identity() : of_parent;
    }
    const Vec3 aim = cage[tie.aim->to] - cage[tie.aim->from];
    if (tie.side) {
        return turn_between(tie.aim->at_rest, tie.side->at_rest, aim, cage[tie.side->to] - cage[tie.side->from]);
    }
    return (turn_between(of_parent * tie.aim->at_rest, aim) * of_parent).normalized();
}

/// Straightening the legs makes them reach lower: lift the root until the feet are back on the floor.
void stand_on_floor(const Armature& armature, std::span<const Vec3> cage, Skeleton& skeleton) {
    const std::vector<Affine> frames = joint_frames(skeleton, rest_pose(skeleton));
    float sunk = 0;
    for (std::size_t j = 0; j < frames.size(); ++j) {
        if (armature.joints[j].level) {
            sunk = std::max(sunk, cage[armature.joints[j].centre].y() - frames[j].translation().y());
        }
    }
    skeleton.joints.front().rest.translation.y() += sunk;
}

}  // namespace

Figure place_armature(const Armature& armature, std::span<const Vec3> cage) {
    Skeleton skeleton = armature.skeleton;
    Pose bind_pose(skeleton.joints.size());
    std::vector<Quat> turns(skeleton.joints.size());
    for (std::size_t j = 0; j < turns.size(); ++j) {
        Joint& joint = skeleton.joints[j];
        const Quat of_parent = joint.parent < 0 ? Quat::Identity() : turns[joint.parent];
        const Vec3 origin = joint.parent < 0 ? Vec3::Zero() : cage[armature.joints[joint.parent].centre];
        turns[j] = bind_from_rest(armature.joints[j], of_parent * armature.joints[j].lean, cage);
        joint.rest.translation = of_parent.conjugate() * (cage[armature.joints[j].centre] - origin);
        bind_pose[j] = {joint.rest.translation, (of_parent.conjugate() * turns[j]).normalized()};
    }
    for (std::size_t s = 0; s < skeleton.sites.size(); ++s) {
        Site& site = skeleton.sites[s];
        site.offset =
            turns[site.joint].conjugate() * (cage[armature.sites[s]] - cage[armature.joints[site.joint].centre]);
    }
    drive_joints(skeleton, bind_pose);
    stand_on_floor(armature, cage, skeleton);
    return {std::make_shared<const Skeleton>(std::move(skeleton)), bind_pose, {}};
}

}  // namespace toile
