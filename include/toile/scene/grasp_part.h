#pragma once

#include "toile/motion/grasp.h"
#include "toile/scene/reaching_part.h"

namespace toile {

/// Shapes a hand's fingers round an object. Goals bring the hand there, and a parent key has the object go with it.
/// The fingers are solved for where the two are at `grasp_time`, and for the hand as it is now.
struct GraspPart final : ReachingPart {
    struct Solution {
        Closure closure;
        std::string inputs;  ///< a hash of what the fingers were closed on, which most edits leave as it is

        static void fields(auto& self, auto&& field) {
            field(self.closure, {.name = "closure"});
            field(self.inputs, {.name = "inputs"});
        }
    };

    ObjectId held = 0;  ///< the scene may no longer hold these three
    ObjectId reach_goal = 0;
    ObjectId carry_goal = 0;
    HandSide hand = HandSide::right;
    HandGrip grip;
    float influence = 0;
    float closing = 0;
    float looking = 0;

    static void fields(auto& self, auto&& field) {
        const auto weight = [](std::string_view name, std::string_view help) {
            return FieldInfo{name, help, Quantity::fraction, 0, 1, true};
        };
        ReachingPart::fields(self, field);
        field(self.held, {.name = "held", .help = "The id of the object that is taken"});
        field(self.reach_goal, {.name = "reach_goal", .help = "The id of the goal that brings the hand to it"});
        field(self.carry_goal, {.name = "carry_goal", .help = "The id of the goal that holds it before the chest"});
        field(self.hand, {.name = "hand", .help = "Which hand"});
        field(self.grip, {.name = "grip"});
        field(self.influence, weight("influence", "From 0, where keys and clips shape the fingers, to 1"));
        field(self.closing, weight("closing", "From an open hand to fingers on the surface"));
        field(self.looking, weight("looking", "How far the head turns to where the hand is going"));
    }

    [[nodiscard]] const Kind& kind() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id);  // NOLINT(*-shadowing-base-method)
    [[nodiscard]] std::vector<ObjectId> watches() const override { return {held}; }
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] Value scene_inputs(const Scene& scene) const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    void reach(const Object& object, Reaching& reaching) const override;
};

/// When the hand is first closed furthest; 0 where `closing` has no keys.
[[nodiscard]] double grasp_time(const Object& grasp);

/// The grasps of a figure whose hands are closed at a time; with `figure` 0, those of any.
[[nodiscard]] std::vector<const Object*> grasps_at(const Scene& scene, ObjectId figure, double time);

/// The surfaces of a prop or a mesh at a moment, with those of whatever is grouped under it, in some frame.
[[nodiscard]] Graspable graspable(const Moment& moment, ObjectId object, const Affine& frame_from_world);

}  // namespace toile
