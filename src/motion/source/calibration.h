#pragma once

#include "source/humanoid.h"

namespace toile::motion {

/// A joint of the actor's that stands for one part of the body.
struct Part {
    int joint = 0;
    Quat joint_from_body = Quat::Identity();

    /// No turn at all when the part is as in the H-Anim rest pose.
    [[nodiscard]] Quat rotation(const Placements& at) const { return at[joint].rotation * joint_from_body; }
};

/// A part of the back or neck, and where its middle lies: see `SpineKnot`.
struct SpinePart {
    Part part;
    float height = 0;
};

/// The axis of an elbow or knee, pointing to the body's left in the rest pose.
struct Hinge {
    int joint = 0;  ///< the one whose axes it is fixed in
    Vec3 axis = Vec3::UnitX();
    Quat straightening = Quat::Identity();  ///< in the middle joint's axes: takes out a bend that is built into the rig

    /// A unit vector along the forearm or shin.
    [[nodiscard]] Vec3 lower_bone(const Placements& at, const LimbJoints& limb) const {
        const Placement& middle = at[limb.middle];
        return middle.rotation * (straightening * middle.local(bone(at, limb.middle, limb.end).normalized()));
    }
};

/// How the actor's joints relate to a body in the H-Anim rest pose, whatever their own axes and zero pose.
struct Calibration {
    Part pelvis;
    Part chest;
    std::vector<SpinePart> spine;  ///< from pelvis to head
    std::array<Hinge, 2> elbows;
    std::array<Hinge, 2> knees;
    std::array<Part, 2> hands;
    std::array<Part, 2> feet;
    std::array<Vec3, 2> shoulders;  ///< at ease: from the chest's joint, in the chest's axes
    bool shoulders_move = false;    ///< whether the collar bones were captured
    std::array<bool, 2> fingers_move{};
};

/// Uses the reference pose where there is one, and otherwise the bones' directions and the motion itself.
[[nodiscard]] Calibration calibrate(const Clip& clip, const Humanoid& body);

}  // namespace toile::motion
