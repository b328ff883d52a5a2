#pragma once

#include <functional>
#include <string>

#include "toile/motion/clip.h"

namespace toile::testing {

/// What a rig calls its joints. Names are parted by commas; '?' stands for the side, '*' for a finger and '#' for the
/// number of its joint. A name after '+' is a twist joint halfway along the bone before it.
struct Scheme {
    std::string title;
    std::string sides;    ///< left, right
    std::string spine;    ///< hips, three of the back, neck, head
    std::string arm;      ///< collar bone, upper arm, forearm, hand
    std::string leg;      ///< thigh, shin, foot, toes
    std::string fingers;  ///< the pattern, then five words; or nothing
    std::string prefix;
};

extern const Scheme motion_builder;

/// How the joints' own axes lie, and so what the zero pose looks like.
enum class Axes { arms_down, t_pose, bones_along_x, bones_along_y, arbitrary };

/// A symmetrical pose of someone whose feet stay flat and still, in radians.
struct Act {
    float squat = 0;  ///< thighs forward and shins back
    float bow = 0;
    float head_turn = 0;  ///< to the left
    float arm_out = 0.3F;
    float elbow = 0;
    float palm_turn = 0;
    float fist = 0;  ///< at each joint of each finger
    float heading = 0;
    Vec3 shift = Vec3::Zero();  ///< of the whole body
};

struct Rig {
    Scheme scheme = motion_builder;
    Axes axes = Axes::t_pose;
    float unit = 1;  ///< how many make a metre
};

inline constexpr float actor_leg = 0.86F;

/// A stick figure that does `act(seconds)`, at 60 frames a second.
[[nodiscard]] Clip perform(const Rig& rig, int frame_count, const std::function<Act(float)>& act);

/// Two seconds that move every joint.
[[nodiscard]] Clip exercise(const Rig& rig);

}  // namespace toile::testing
