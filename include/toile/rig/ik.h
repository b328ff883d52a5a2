#pragma once

#include <span>

#include "toile/rig/body_plan.h"

namespace toile {

/// What moves to meet a goal. `limb` is the arm, the leg or the neck; elsewhere it is the joints up to the nearest
/// fork, as of a tail. With `body`, the trunk and the hips follow, and the feet stay where they are.
enum class IkExtent { limb, joints, body };

constexpr auto enum_names(IkExtent /*tag*/) {
    return std::array{"limb", "joints", "body"};
}

/// What is asked of one joint, in the figure's frame. Each weight blends from the given pose, at 0, to the solved one.
struct IkGoal {
    int joint = 0;
    Vec3 offset = Vec3::Zero();  ///< the point that is meant, in the joint's frame
    IkExtent extent = IkExtent::limb;
    int joints = 2;  ///< for that extent: how many of those above it take part

    Vec3 position = Vec3::Zero();
    float position_weight = 0;
    std::optional<Vec3> pole;  ///< the elbow, the knee or the bulge of a chain turns towards it

    Quat orientation = Quat::Identity();  ///< of the joint's frame, as `decomposed` gives it
    float orientation_weight = 0;

    Vec3 axis = Vec3::UnitZ();  ///< in the joint's frame: from the point, it is to run through `aim`
    Vec3 aim = Vec3::Zero();
    float aim_weight = 0;
    bool stretches = false;  ///< whether the limb is held out towards `aim`, as in pointing

    /// A joint with which the targets move when other goals move it, as the head does under a hand that touches it.
    int carrier = -1;

    /// Moves all its targets.
    void carry(const Affine& by);
};

/// Holds a joint where the given pose has it. The hands, feet and hips are also kept from turning.
struct IkPin {
    int joint = 0;
};

struct IkSettings {
    std::vector<IkPin> pins;
    bool plants_feet = true;  ///< whether a goal for the whole body pins the feet that have no goal
    bool balances = true;     ///< whether it keeps the weight over them, and so reaches less far
};

/// The pose nearest to `pose` that meets the goals, or comes as near to them as it can, with its driven joints set.
///
/// It depends on nothing but its arguments, and changes continuously with them, if steeply for a hand behind its
/// shoulder or a foot above its hip. Goals that `pose` meets already leave it as it is.
/// No joint passes its limits further than it did in `pose`; without limits, knees and elbows are hinges.
[[nodiscard]] Pose solve_ik(const Skeleton& skeleton, const BodyPlan& plan, Pose pose, std::span<const IkGoal> goals,
                            const IkSettings& settings = {});

/// Where a pole for that goal leaves `pose` as it is. Nothing where its chain has no joint in the middle.
[[nodiscard]] std::optional<Vec3> pole_in(const Skeleton& skeleton, const BodyPlan& plan, const Pose& pose,
                                          const IkGoal& goal);

/// Moves the fingers a share of the way to pointing: the index straight, and the others closed as far as `closed`, 0
/// to 1.
void point_finger(const Skeleton& skeleton, const BodyPlan& plan, const PlannedLimb& arm, float closed, float share,
                  Pose& pose);

}  // namespace toile
