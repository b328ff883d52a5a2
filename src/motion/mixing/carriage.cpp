#include "toile/motion/carriage.h"

#include "anatomy.h"
#include "toile/core/weak_cache.h"
#include "toile/motion/stored_pose.h"
#include "toile/motion/transfer.h"
#include "toile/rig/joint_angles.h"
#include "toile/rig/transforms.h"

namespace toile {

FloorPlace FloorPlace::repeated(long count) const {
    FloorPlace whole;
    for (FloorPlace power = *this; count > 0; count /= 2, power = power * power) {
        whole = count % 2 == 1 ? whole * power : whole;
    }
    return whole;
}

std::shared_ptr<const Carriage> Carriage::of(const std::shared_ptr<const Skeleton>& skeleton) {
    static WeakCache<Skeleton, std::shared_ptr<const Carriage>> known;
    return known.get(skeleton, [&] { return std::make_shared<const Carriage>(skeleton); });
}

Carriage::Carriage(const std::shared_ptr<const Skeleton>& skeleton) : skeleton_(*skeleton) {
    const std::vector<Joint>& joints = skeleton_.joints;
    const Pose rest = rest_pose(skeleton_);
    resting_ = joint_frames(skeleton_, rest);
    if (auto humanoid = name_humanoid({.skeleton = skeleton, .bind_pose = rest})) {
        parts_ = std::move(humanoid->names);
        axes_ = humanoid->axes;
    }
    hips_ = playing("humanoid_root").value_or(hips_of(skeleton_));
    for (int j = joints[hips_].parent; j >= 0; j = joints[j].parent) {
        above_.push_back(j);
    }
    const auto is_above = [&](int joint) { return std::ranges::count(above_, joint) > 0; };
    Box bounds;
    for (int j = 0; j < std::ssize(joints); ++j) {
        rest_turns_.push_back(turn_of(rest, j));
        bounds.extend(resting_[j].translation());
        if (!is_above(j) && (joints[j].parent < 0 || is_above(joints[j].parent))) {
            carriers_.push_back(j);
        }
    }
    for (const std::string side : {"l_", "r_"}) {
        const std::array leg{playing(side + "hip"), playing(side + "knee"), playing(side + "talocrural")};
        if (leg[0] && leg[1] && leg[2]) {
            legs_.push_back({*leg[0], *leg[1], *leg[2]});
            for (const char* part : {"knee", "talocrural", "shoulder", "elbow", "radiocarpal"}) {
                landmarks_.push_back(playing(side + part).value_or(hips_));
            }
        }
    }
    if (legs_.size() == 2) {
        size_ = (resting_[legs_[0].hip].translation() - resting_[legs_[0].ankle].translation()).norm();
    } else {
        legs_.clear();
        landmarks_.clear();
        for (int j = hips_; j < std::ssize(joints); j += 1 + static_cast<int>(joints.size()) / 32) {
            landmarks_.push_back(j);
        }
        size_ = bounds.sizes().maxCoeff() / 2;
    }
    size_ = std::max(size_ / motion::usual_leg, 1e-3F);
}

std::optional<int> Carriage::playing(std::string_view name) const {
    const auto found = std::ranges::find(parts_, name);
    return found == parts_.end() ? std::nullopt : std::optional(static_cast<int>(found - parts_.begin()));
}

Affine Carriage::frame_of(const Pose& pose, int joint) const {
    Affine frame = Affine::Identity();
    for (; joint >= 0; joint = skeleton_.joints[joint].parent) {
        frame = pose[joint].matrix() * frame;
    }
    return frame;
}

Quat Carriage::turn_of(const Pose& pose, int joint) const {
    Quat rotation = Quat::Identity();
    for (; joint >= 0; joint = skeleton_.joints[joint].parent) {
        rotation = pose[joint].rotation * rotation;
    }
    return rotation;
}

void Carriage::turn_joint(Pose& pose, int joint, const Quat& by) const {
    const Quat parent = turn_of(pose, skeleton_.joints[joint].parent);
    pose[joint].rotation = (parent.conjugate() * by * parent * pose[joint].rotation).normalized();
}

FloorPlace Carriage::place_of(const Pose& pose) const {
    const Vec3 at = frame_of(pose, hips_).translation();
    return {{at.x(), 0, at.z()}, twist_angle(turn_of(pose, hips_) * rest_turns_[hips_].conjugate(), Vec3::UnitY())};
}

void Carriage::move(Pose& pose, const FloorPlace& by) const {
    const Quat rotation = by.rotation();
    for (const int joint : carriers_) {
        Transform& own = pose[joint];
        if (const int parent = skeleton_.joints[joint].parent; parent < 0) {
            own = {by.at + rotation * own.translation, (rotation * own.rotation).normalized(), own.scale};
        } else {
            own = decomposed(resting_[parent].inverse() * Transform{by.at, rotation}.matrix() * frame_of(pose, joint));
        }
    }
    for (const int joint : above_) {
        pose[joint] = skeleton_.joints[joint].rest;
    }
}

Eigen::VectorXf Carriage::shape_of(const Pose& pose) const {
    const std::vector<Affine> frames = joint_frames(skeleton_, pose);
    const FloorPlace place = place_of(pose);
    const Quat back = place.rotation().conjugate();
    Eigen::VectorXf shape(3 * landmarks_.size());
    for (Eigen::Index n = 0; n < std::ssize(landmarks_); ++n) {
        shape.segment<3>(3 * n) = back * (frames[landmarks_[n]].translation() - place.at) / size_;
    }
    return shape;
}

PlacedFoot Carriage::foot(const Pose& pose, int side) const {
    const int ankle = legs_[side].ankle;
    return {frame_of(pose, ankle).translation(), turn_of(pose, ankle) * rest_turns_[ankle].conjugate()};
}

std::array<Vec3, 2> Carriage::sole(const PlacedFoot& foot, int side) const {
    const auto point = [&](float ahead) -> Vec3 {
        const Vec3 offset = axes_ * Vec3(0, -0.07F, ahead) * size_;
        const float at_rest = resting_[legs_[side].ankle].translation().y() + offset.y();
        return foot.ankle + foot.rotation * offset - at_rest * Vec3::UnitY();
    };
    return {point(-0.05F), point(0.14F)};
}

float Carriage::sink_for(const Pose& pose, int side, const Vec3& ankle) const {
    const Vec3 hip = frame_of(pose, legs_[side].hip).translation();
    const Vec3 knee = frame_of(pose, legs_[side].knee).translation();
    const Vec3 now = frame_of(pose, legs_[side].ankle).translation();
    // A knee that locks straight is seen to snap.
    const float reach = std::max(0.995F * ((knee - hip).norm() + (now - knee).norm()), (now - hip).norm());
    const float aside = motion::across(ankle - hip, Vec3::UnitY()).squaredNorm();
    return std::clamp(hip.y() - ankle.y() - std::sqrt(std::max(reach * reach - aside, 0.0F)), 0.0F, 0.12F * size_);
}

void Carriage::sink(Pose& pose, float depth) const {
    const Affine parent = frame_of(pose, skeleton_.joints[hips_].parent);
    pose[hips_].translation -= depth * (parent.linear().inverse() * Vec3::UnitY());
}

void Carriage::put_foot(Pose& pose, int side, const PlacedFoot& goal) const {
    const LegJoints& leg = legs_[side];
    const Vec3 hip = frame_of(pose, leg.hip).translation();
    const Vec3 knee = frame_of(pose, leg.knee).translation();
    const Vec3 thigh = knee - hip;
    const Vec3 shin = frame_of(pose, leg.ankle).translation() - knee;
    const Vec3 hinge = turn_of(pose, leg.knee) * rest_turns_[leg.knee].conjugate() * axes_ * Vec3::UnitX();
    // The law of cosines, for the parts of the bones that lie across the hinge.
    const Vec3 upper = motion::across(thigh, hinge);
    const Vec3 lower = motion::across(shin, hinge);
    const float bend = std::atan2(hinge.dot(upper.cross(lower)), upper.dot(lower));
    const float longer = (goal.ankle - hip).squaredNorm() - (thigh + shin).squaredNorm();
    const float cosine = std::cos(bend) + longer / std::max(2 * upper.norm() * lower.norm(), 1e-12F);
    const Quat bent = turn(std::acos(std::clamp(cosine, -0.95F, 1.0F)) - std::abs(bend), hinge);
    turn_joint(pose, leg.knee, bent);
    turn_joint(pose, leg.hip, turn_between(thigh + bent * shin, goal.ankle - hip));
    turn_joint(pose, leg.ankle, goal.rotation * rest_turns_[leg.ankle] * turn_of(pose, leg.ankle).conjugate());
}

void mix_poses(Pose& pose, const Pose& other, float share) {
    for (std::size_t j = 0; j < pose.size(); ++j) {
        pose[j].rotation = pose[j].rotation.slerp(share, other[j].rotation).normalized();
        pose[j].translation += share * (other[j].translation - pose[j].translation);
        pose[j].scale += share * (other[j].scale - pose[j].scale);
    }
}

Quat within_limits_or(const Joint& joint, const Quat& rotation, std::span<const Quat> allowed) {
    if (!joint.limits) {
        return rotation;
    }
    const Vec3 angles = joint_angles(joint, rotation);
    Box range(joint.limits->lower, joint.limits->upper);
    for (std::size_t n = 0; n < allowed.size() && !range.contains(angles); ++n) {
        range.extend(joint_angles(joint, allowed[n]));
    }
    return range.contains(angles) ? rotation
                                  : joint_rotation(joint, angles.cwiseMax(range.min()).cwiseMin(range.max()));
}

}  // namespace toile
