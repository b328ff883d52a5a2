#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toile/core/field_info.h"
#include "toile/core/math.h"

namespace toile {

/// Scales, then turns, then moves.
struct Transform {
    Vec3 translation = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 scale = Vec3::Ones();

    [[nodiscard]] Affine matrix() const;

    static void fields(auto& self, auto&& field) {
        field(self.translation, {.name = "translation", .quantity = Quantity::length, .keyable = true});
        field(self.rotation, {.name = "rotation", .keyable = true});
        field(self.scale, {.name = "scale", .keyable = true});
    }
};

/// How far a joint turns from rest. The rotation is split into a twist about `axis` and then a swing of that axis;
/// the bounds hold for the X, Y and Z parts of the sum of their rotation vectors.
struct JointLimits {
    Vec3 lower = Vec3::Zero();
    Vec3 upper = Vec3::Zero();
    Vec3 axis = Vec3::UnitY();  ///< X, Y or Z: the one along the bone

    static void fields(auto& self, auto&& field) {
        field(self.lower, {.name = "lower", .quantity = Quantity::angle});
        field(self.upper, {.name = "upper", .quantity = Quantity::angle});
        field(self.axis, {.name = "axis"});
    }
};

/// Makes a leaf joint follow `source`: to spread a twist along a limb, to stand between two bones, or to bulge.
struct Drive {
    int source = 0;
    float share = 0;            ///< of the source's turn from rest, by which this joint turns from its own
    Vec3 axis = Vec3::UnitY();  ///< only the twist about it is followed; zero to follow the whole turn
    Vec3 swell = Vec3::Zero();  ///< its scale grows by this times (1 - cos a) / 2, where the source turns by a

    static void fields(auto& self, auto&& field) {
        field(self.source, {.name = "source"});
        field(self.share, {.name = "share"});
        field(self.axis, {.name = "axis"});
        field(self.swell, {.name = "swell"});
    }
};

struct Joint {
    std::string name;
    int parent = -1;  ///< always an earlier joint; -1 at a root
    Transform rest;   ///< in the parent's frame
    std::optional<JointLimits> limits;
    std::optional<Drive> drive;
    std::optional<Vec3> tip;  ///< in its own frame: where the bone of a joint with no child ends

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.parent, {.name = "parent"});
        field(self.rest, {.name = "rest"});
        field(self.limits, {.name = "limits"});
        field(self.drive, {.name = "drive"});
        field(self.tip, {.name = "tip", .quantity = Quantity::length});
    }
};

/// A named point that moves with a joint.
struct Site {
    std::string name;
    int joint = 0;
    Vec3 offset = Vec3::Zero();  ///< in the joint's frame

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.joint, {.name = "joint"});
        field(self.offset, {.name = "offset", .quantity = Quantity::length});
    }
};

/// Toile's humans rest in the H-Anim pose with no joint turned: every joint's axes are then the world's, the legs and
/// arms hang straight down, the palms face the thighs, and the soles lie flat on Y = 0.
struct Skeleton {
    std::vector<Joint> joints;
    std::vector<Site> sites;

    [[nodiscard]] std::optional<int> find_joint(std::string_view name) const;
    [[nodiscard]] std::optional<int> find_site(std::string_view name) const;
    /// Throws Error, with the nearest name, where there is no such joint.
    [[nodiscard]] int joint(std::string_view name) const;

    static void fields(auto& self, auto&& field) {
        field(self.joints, {.name = "joints"});
        field(self.sites, {.name = "sites"});
    }
    void validate() const;
};

/// Each joint's whole transform in its parent's frame.
using Pose = std::vector<Transform>;

[[nodiscard]] Pose rest_pose(const Skeleton& skeleton);

/// `model_from_joint` for each joint.
[[nodiscard]] std::vector<Affine> joint_frames(const Skeleton& skeleton, const Pose& pose);

/// The angle, from -pi to pi, by which `rotation` twists about a unit `axis` before it swings that axis.
[[nodiscard]] float twist_angle(const Quat& rotation, const Vec3& axis);

/// Sets every driven joint from the joint that drives it. Call it after any change to a pose.
void drive_joints(const Skeleton& skeleton, Pose& pose);

/// `rotation` (in the parent's frame, as in a Pose) brought within the joint's limits.
[[nodiscard]] Quat within_limits(const Joint& joint, const Quat& rotation);

}  // namespace toile
