#pragma once

#include "toile/scene/reaching_part.h"

namespace toile {

/// `reach` brings a joint to the goal. `look` aims the head, or any other joint's bone. `point` holds an arm out and
/// aims its index finger. `touch` brings the fingertip to the goal, coming along the goal's +Z.
enum class GoalMode { reach, look, point, touch };

constexpr auto enum_names(GoalMode /*tag*/) {
    return std::array{"reach", "look", "point", "touch"};
}

/// A target for inverse kinematics. Where the object stands, and how it is turned, is what is asked of the joint.
struct GoalPart final : ReachingPart {
    static constexpr int max_joints = 1000;

    std::string joint;  ///< or a site; while the figure lacks it, the goal does nothing
    GoalMode mode = GoalMode::reach;
    IkExtent extent = IkExtent::limb;
    int joints = 2;
    float position_weight = 1;
    float orientation_weight = 0;
    std::optional<Vec3> pole;

    static void fields(auto& self, auto&& field) {
        const auto weight = [](std::string_view name, std::string_view help) {
            return FieldInfo{name, help, Quantity::fraction, 0, 1, true};
        };
        ReachingPart::fields(self, field);
        field(self.joint, {.name = "joint", .help = "The joint or site that it moves", .required = true});
        field(self.mode, {.name = "mode", .help = "What the figure does"});
        field(self.extent, {.name = "extent", .help = "How much of the figure takes part"});
        field(self.joints, {.name = "joints",
                            .help = "For the extent `joints`: how many above the joint take part",
                            .minimum = 1,
                            .maximum = max_joints});
        field(self.position_weight, weight("position_weight", "From 0, where keys and clips decide, to 1"));
        field(self.orientation_weight, weight("orientation_weight", "How far the joint also turns with the goal"));
        field(self.pole, {.name = "pole",
                          .help = "The point that the elbow or knee turns towards, in the frame of the goal's parent",
                          .quantity = Quantity::length,
                          .keyable = true});
    }

    /// What it asks of the figure, but for the targets and weights. Nothing where the skeleton lacks the joint.
    [[nodiscard]] std::optional<IkGoal> effector(const Skeleton& skeleton, const BodyPlan& plan) const;
    /// Adds its goal and the shape of the hand, for a target and a pole in the figure's frame.
    void ask(const Affine& target, const std::optional<Vec3>& pole_place, int carrier, Reaching& reaching) const;

    [[nodiscard]] const Kind& kind() const override;
    void reach(const Object& object, Reaching& reaching) const override;
};

/// A figure's goals, in the scene's order.
[[nodiscard]] std::vector<const Object*> goals_of(const Scene& scene, ObjectId figure);

}  // namespace toile
