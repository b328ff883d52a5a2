#pragma once

#include "anatomy.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/motion/grasp.h"

// A hand's own space has the wrist at its origin, X towards the thumb, Y along the fingers and Z out of the palm, and
// the middle knuckle at a distance of 1. It mirrors a left hand, so that all hands are alike in it.

namespace toile::motion {

/// The turns of a digit's three joints from rest, in the hand's axes.
using DigitTurns = std::array<Quat, 3>;

/// A point of the skin at rest, in the parts that the palm and a digit's three bones carry. Each column is homogeneous,
/// with its weight.
struct FleshPoint {
    Mat4 parts = Mat4::Zero();
    int bone = 0;  ///< the column with the most weight
};

struct Digit {
    std::array<int, 3> joints{-1, -1, -1};  ///< -1 where the hand lacks it
    std::array<Vec3, 4> places;             ///< of the joints and the tip, at rest
    std::array<Mat3, 3> parent_axes;        ///< of each joint's parent, at rest
    std::vector<FleshPoint> flesh;

    [[nodiscard]] bool exists() const { return joints[0] >= 0; }
    /// How the palm and each bone have moved from rest.
    [[nodiscard]] std::array<Affine, 4> moves(const DigitTurns& turns) const;
    [[nodiscard]] std::vector<Vec3> skin(const DigitTurns& turns) const;
};

struct HandBuild {
    std::shared_ptr<const Skeleton> skeleton;
    Affine wrist_from_hand;
    float palm = 0;        ///< the unit of its space, in the figure's
    float handedness = 1;  ///< -1 where its space mirrors the figure's
    std::array<Digit, finger_count> digits;
    std::vector<Vec3> palm_skin;

    /// As in a Pose.
    [[nodiscard]] Quat rotation(const Digit& digit, int joint, const Quat& turned) const;
    /// Bends count from straight, and are held within the joints' limits.
    [[nodiscard]] DigitTurns bent(int digit, const HandGrip& grip, const Vec3& bends) const;
};

/// Its points lie about `spacing` apart. Throws Error if it has no thumb and two fingers with skin on them.
[[nodiscard]] HandBuild measure_hand(const Figure& figure, HandSide side, float spacing);

inline constexpr float fine_spacing = 0.03F;

/// What is particular to one kind of grip.
struct GripHabit {
    float tilt;  ///< of the way in, from the palm's normal towards the fingers
    Vec3 seat;   ///< the object comes in on a line through this point; in a pinch, no further
    Vec3 open;   ///< the bends of a finger's joints
    Vec3 rates;  ///< at which they close

    [[nodiscard]] Vec3 way_in() const { return {0, std::sin(tilt), std::cos(tilt)}; }
};

[[nodiscard]] const GripHabit& habit_of(GripKind kind);

/// Where a digit has come to rest.
struct DigitHold {
    DigitTurns turns;
    int bone = 0;              ///< the last that touches, from 1 to 3; 0 if none does
    Vec3 push = Vec3::Zero();  ///< unit, from that bone to the object
};

/// A hand and an object.
struct Encounter {
    const HandBuild& hand;
    const TriangleTree& object;
    HandGrip grip;
    Affine object_from_hand;

    [[nodiscard]] DigitTurns opened(int digit) const;
    [[nodiscard]] std::vector<Vec3> open_skin() const;
    /// How far, up to `most`, the open hand can go along its way in. Nothing if it starts in the object.
    [[nodiscard]] std::optional<float> room_ahead(float most) const;
    [[nodiscard]] DigitHold closed(int digit) const;
};

}  // namespace toile::motion
