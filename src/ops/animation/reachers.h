#pragma once

#include "lookup.h"
#include "toile/ops/operation.h"
#include "toile/scene/goal_part.h"

// What the operations of inverse kinematics have in common.

namespace toile {

inline constexpr FieldInfo reaching_joint{
    .name = "joint",
    .help = "A joint or site; or on any skeleton head, hips, left_hand, right_hand, left_foot or right_foot",
    .required = true};
inline constexpr FieldInfo reaching_time{.name = "time",
                                         .help = "The moment; the still pose if left out",
                                         .quantity = Quantity::time,
                                         .minimum = 0,
                                         .maximum = 1e5};
inline constexpr FieldInfo joints_parameter{.name = "joints",
                                            .help = "How many joints above it take part; it implies that extent",
                                            .minimum = 1,
                                            .maximum = GoalPart::max_joints};

[[nodiscard]] constexpr FieldInfo world_point(std::string_view name, std::string_view help) {
    return {.name = name, .help = help, .quantity = Quantity::length, .minimum = -1e5, .maximum = 1e5};
}

/// A figure that has joints.
struct Reacher {
    ObjectId id = 0;
    std::string name;
    std::shared_ptr<const Skeleton> skeleton;
    std::shared_ptr<const BodyPlan> plan;

    /// Throws Error if there is no such figure, or it is a bare mesh.
    Reacher(const Scene& scene, const Value& name_or_id);

    /// The skeleton's own name for what `reaching_joint` takes. Throws Error, with the nearest name, at any other.
    [[nodiscard]] std::string place_named(const std::string& given) const;
    /// The index of that joint, or of that site's.
    [[nodiscard]] int joint_named(const std::string& given) const;

    /// The frame of the point that a goal moves, in the world.
    [[nodiscard]] Affine effector_frame(const Moment& moment, const GoalPart& goal) const;
    /// In the world. Throws Error where the goal's chain has no joint in the middle.
    [[nodiscard]] Vec3 present_pole(const Moment& moment, const GoalPart& goal) const;
};

/// The transform, with no scale in the world, that puts an object at `frame` under a parent whose frame is `holder`.
[[nodiscard]] Transform placed_under(const Affine& holder, const Affine& frame);

/// Warns if the goal is on at that time, and not met.
void report_miss(Work& work, ObjectId goal, std::optional<double> time);

}  // namespace toile
