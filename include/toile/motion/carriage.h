#pragma once

#include <memory>
#include <span>

#include "toile/rig/skeleton.h"

namespace toile {

/// A point of the floor and a heading about Y; or the move that takes the origin there.
struct FloorPlace {
    Vec3 at = Vec3::Zero();
    float heading = 0;

    [[nodiscard]] Quat rotation() const { return turn(heading, Vec3::UnitY()); }
    [[nodiscard]] FloorPlace inverse() const { return {-(rotation().conjugate() * at), -heading}; }
    [[nodiscard]] FloorPlace operator*(const FloorPlace& inner) const {
        return {at + rotation() * inner.at, heading + inner.heading};
    }
    /// The move made `count` times over.
    [[nodiscard]] FloorPlace repeated(long count) const;
};

/// An ankle in the figure's frame. The rotation counts from the rest pose.
struct PlacedFoot {
    Vec3 ankle = Vec3::Zero();
    Quat rotation = Quat::Identity();
};

/// What carries a figure about: its hips, and its legs if it is a humanoid. Joints may have any names and axes.
class Carriage {
public:
    /// Only the first call for a skeleton takes time. It must have a joint.
    [[nodiscard]] static std::shared_ptr<const Carriage> of(const std::shared_ptr<const Skeleton>& skeleton);
    explicit Carriage(const std::shared_ptr<const Skeleton>& skeleton);

    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
    [[nodiscard]] int hips() const { return hips_; }
    /// Its legs' length over that of an average adult's. Distances and speeds are stated for that adult.
    [[nodiscard]] float size() const { return size_; }
    /// The joint that plays the part of one of H-Anim's limb joints, or of `skullbase`.
    [[nodiscard]] std::optional<int> playing(std::string_view name) const;

    /// Beneath the hips. The heading is 0 at rest.
    [[nodiscard]] FloorPlace place_of(const Pose& pose) const;
    /// Moves the whole figure. Joints above the hips go back to rest, and the hips take over what they did.
    void move(Pose& pose, const FloorPlace& by) const;
    void put(Pose& pose, const FloorPlace& place) const { move(pose, place * place_of(pose).inverse()); }

    /// Where its main joints are, apart from its place and heading and at size 1: for comparing poses.
    [[nodiscard]] Eigen::VectorXf shape_of(const Pose& pose) const;

    /// 2 for a humanoid, left and then right; else 0.
    [[nodiscard]] int foot_count() const { return static_cast<int>(legs_.size()); }
    [[nodiscard]] PlacedFoot foot(const Pose& pose, int side) const;
    /// The heel and the ball. Their heights count from where they are at rest.
    [[nodiscard]] std::array<Vec3, 2> sole(const PlacedFoot& foot, int side) const;
    /// How far the hips must sink for the ankle to reach a point; 0 where it does.
    [[nodiscard]] float sink_for(const Pose& pose, int side, const Vec3& ankle) const;
    void sink(Pose& pose, float depth) const;
    /// Bends the knee and turns the hip. A foot that is there already leaves the pose as it is.
    void put_foot(Pose& pose, int side, const PlacedFoot& goal) const;

private:
    struct LegJoints {
        int hip = 0;
        int knee = 0;
        int ankle = 0;
    };

    [[nodiscard]] Affine frame_of(const Pose& pose, int joint) const;
    [[nodiscard]] Quat turn_of(const Pose& pose, int joint) const;
    void turn_joint(Pose& pose, int joint, const Quat& by) const;

    Skeleton skeleton_;
    std::vector<Affine> resting_;
    std::vector<Quat> rest_turns_;
    std::vector<std::string> parts_;
    Quat axes_ = Quat::Identity();
    int hips_ = 0;
    float size_ = 1;
    std::vector<int> above_;     ///< the hips' ancestors
    std::vector<int> carriers_;  ///< the hips, and whatever else hangs on those or on nothing
    std::vector<int> landmarks_;
    std::vector<LegJoints> legs_;
};

/// Moves each joint a share of the way to `other`.
void mix_poses(Pose& pose, const Pose& other, float share);

/// `rotation` within the joint's limits, which are widened to take in those of `allowed`: captures may break them.
[[nodiscard]] Quat within_limits_or(const Joint& joint, const Quat& rotation, std::span<const Quat> allowed);

}  // namespace toile
