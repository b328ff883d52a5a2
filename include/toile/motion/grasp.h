#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "toile/core/progress.h"
#include "toile/skin/figure.h"

namespace toile {

enum class HandSide { left, right };

constexpr auto enum_names(HandSide /*tag*/) {
    return std::array{"left", "right"};
}

/// `wrap` lays the palm on the object and curls the fingers round it. `clamp` takes it between long fingers and the
/// thumb, as a book is taken. `pinch` holds it with their tips.
enum class GripKind { wrap, clamp, pinch };

constexpr auto enum_names(GripKind /*tag*/) {
    return std::array{"wrap", "clamp", "pinch"};
}

/// How a hand is shaped before it closes.
struct HandGrip {
    GripKind kind = GripKind::wrap;
    float thumb = radians(60);
    float spread = 0;
    float palm = 0;

    static void fields(auto& self, auto&& field) {
        field(self.kind, {.name = "kind", .help = "Round it, between long fingers and the thumb, or by their tips"});
        field(self.thumb, {.name = "thumb",
                           .help = "How far the thumb stands out of the plane of the palm",
                           .quantity = Quantity::angle,
                           .minimum = 0,
                           .maximum = 1.58});
        field(self.spread, {.name = "spread", .help = "How far the fingers fan out", .minimum = 0, .maximum = 1});
        field(self.palm, {.name = "palm",
                          .help = "From wrist to knuckles, of the hand that it was chosen for",
                          .quantity = Quantity::length,
                          .minimum = 0});
    }
};

/// The shoulder, the elbow and the wrist of any humanoid. Throws Error for another figure.
[[nodiscard]] std::array<int, 3> arm_joints(const Figure& figure, HandSide side);

/// The surface of what is to be held, in the figure's frame. It need not be closed.
struct Graspable {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
};

/// What is known of a grip beforehand, in the figure's frame.
struct GripWish {
    HandSide side = HandSide::right;
    std::optional<GripKind> kind;
    std::optional<Vec3> at;        ///< near where to take hold; else the middle
    std::optional<Vec3> from;      ///< the side on which the hand comes in; else the one that is easiest for the arm
    std::optional<float> support;  ///< the height of what the object lies on
};

struct ChosenGrip {
    HandGrip grip;
    Affine wrist;    ///< the frame of its joint
    Vec3 way_in;     ///< unit: along it, the open hand meets nothing of the object
    Vec3 along;      ///< unit, from the wrist to the knuckles
    float sunk = 0;  ///< how far the hand must go into what the object lies on
};

/// Tries grips on the object for a figure that stands in `pose`, and takes the firmest of those that are easy for the
/// arm. Throws Error if the hand has no fingers, or gets no thumb and finger on opposite sides of the object.
[[nodiscard]] ChosenGrip choose_grip(const Figure& figure, const Pose& pose, const Graspable& object,
                                     const GripWish& wish, const Progress& progress = {});

/// The joints of the fingers, as in a Pose, before and after they close.
struct Closure {
    std::map<std::string, Quat> open;
    std::map<std::string, Quat> closed;
    Vec3 nudge = Vec3::Zero();   ///< in the wrist's frame: the little that it must move for this hand to sit right
    Vec3 way_in = Vec3::Zero();  ///< in that frame too
    int touching = 0;            ///< how many of the five end on the surface

    static void fields(auto& self, auto&& field) {
        field(self.open, {.name = "open"});
        field(self.closed, {.name = "closed"});
        field(self.nudge, {.name = "nudge"});
        field(self.way_in, {.name = "way_in"});
        field(self.touching, {.name = "touching"});
    }
};

/// Bends each joint until the skin beyond it meets the object. `wrist` is the frame of that
/// joint. A finger that meets nothing ends loosely curled. Throws Error if the hand has no fingers.
[[nodiscard]] Closure close_hand(const Figure& figure, HandSide side, const HandGrip& grip, const Affine& wrist,
                                 const Graspable& object);

}  // namespace toile
