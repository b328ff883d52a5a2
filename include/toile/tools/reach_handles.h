#pragma once

#include "toile/rig/ik.h"
#include "toile/tools/posing.h"

namespace toile {

/// Something to drag a figure by.
struct ReachHandle {
    enum class Shape { joint, goal, pole };

    Shape shape = Shape::joint;
    ObjectId figure = 0;
    ObjectId goal = 0;  ///< 0 for a joint that is posed directly, and for its pole
    std::string joint;
    Vec3 place = Vec3::Zero();
    Vec3 anchor = Vec3::Zero();  ///< the point of the figure that it draws
    float weight = 1;

    /// Whether both stand for the same thing, wherever that is.
    [[nodiscard]] bool is(const ReachHandle& other) const {
        return shape == other.shape && figure == other.figure && goal == other.goal && joint == other.joint;
    }
};

/// The visible goals of a frame's figures, with their poles. `chosen` shows where a pole would go if it has none.
[[nodiscard]] std::vector<ReachHandle> goal_handles(const Scene& scene, const Frame& frame, std::optional<double> time,
                                                    ObjectId chosen);

/// Those, and for one figure its hands, feet, hips and head, the tip of any other chain if it has no limbs, and the
/// joint `chosen_joint` with its pole. A joint that a goal holds has the goal's handle alone.
[[nodiscard]] std::vector<ReachHandle> reach_handles(const Scene& scene, const Frame& frame, std::optional<double> time,
                                                     ObjectId figure, ObjectId chosen, const std::string& chosen_joint);

[[nodiscard]] std::optional<ReachHandle> pick_reach_handle(std::span<const ReachHandle> handles,
                                                           const Pointer& pointer);

struct ReachOptions {
    IkExtent extent = IkExtent::body;
    bool balances = true;
    std::vector<std::string> pins;  ///< no foot is planted unless it is here
    float step = 0.05F;             ///< metres, for a move that snaps
};

/// Moves a handle across the picture; or with `part` of a gizmo on the world's axes, along an arrow or about a ring.
/// A goal is moved itself, and a joint poses its figure.
[[nodiscard]] std::unique_ptr<Gesture> reach_gesture(const Scene& scene, std::optional<double> time,
                                                     const ReachHandle& handle, std::optional<Handle> part,
                                                     const ReachOptions& options, const Pointer& start);

}  // namespace toile
