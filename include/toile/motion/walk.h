#pragma once

#include <optional>
#include <vector>

#include "toile/motion/clip.h"
#include "toile/skin/figure.h"

namespace toile {

/// How someone walks. The defaults are an ordinary adult's way, and all of it scales with the body.
struct WalkStyle {
    float step_length = 1;
    float width = 1;
    float bounce = 1;
    float hip_sway = 1;
    float arm_swing = 1;
    float arm_bend = 0;
    float lean = 0;
    float slouch = 0;
    float crouch = 0;
    float foot_lift = 0;
    float toe_out = radians(5);
    float limp = 0;

    bool operator==(const WalkStyle&) const = default;

    static void fields(auto& self, auto&& field) {
        const auto slider = [&](auto& member, const char* name, double least, double most, const char* help) {
            field(member, {.name = name, .help = help, .minimum = least, .maximum = most});
        };
        const auto angle = [&](auto& member, const char* name, double least, double most, const char* help) {
            field(member, {.name = name, .help = help, .quantity = Quantity::angle, .minimum = least, .maximum = most});
        };
        slider(self.step_length, "step_length", 0.5, 1.25, "Times the usual; at one speed, shorter steps are quicker");
        slider(self.width, "width", 0.5, 2.5, "How far apart the feet land, times the usual");
        slider(self.bounce, "bounce", 0, 3, "How far the hips rise and fall, times the usual");
        slider(self.hip_sway, "hip_sway", 0, 3, "How far the hips swing and tilt, times the usual");
        slider(self.arm_swing, "arm_swing", 0, 3, "How far the arms swing, times the usual");
        slider(self.arm_bend, "arm_bend", 0, 1, "From hanging arms to elbows at a right angle");
        angle(self.lean, "lean", -0.18, 0.53, "How far the trunk leans forward");
        slider(self.slouch, "slouch", -1, 1, "From a proud chest to a round back and a hanging head");
        slider(self.crouch, "crouch", 0, 1, "How far the knees stay bent");
        slider(self.foot_lift, "foot_lift", 0, 1, "From skimming the floor to marching");
        angle(self.toe_out, "toe_out", -0.18, 0.53, "How far each foot points outwards");
        slider(self.limp, "limp", -1, 1, "How sore the left leg is; below 0, the right");
    }
};

/// A point that a walk goes through. Places on the floor are X and Z; a heading is a turn from +Z towards +X.
struct Waypoint {
    Vec2 at = Vec2::Zero();
    double pause = 0;
    std::optional<float> facing;

    bool operator==(const Waypoint&) const = default;

    static void fields(auto& self, auto&& field) {
        field(self.at, {.name = "at",
                        .help = "X and Z",
                        .quantity = Quantity::length,
                        .minimum = -1000,
                        .maximum = 1000,
                        .required = true});
        field(self.pause, {.name = "pause",
                           .help = "How long to stand here",
                           .quantity = Quantity::time,
                           .minimum = 0,
                           .maximum = 600});
        field(self.facing, {.name = "facing", .help = "Stops here to face this way", .quantity = Quantity::angle});
    }
};

/// A walk, in the figure's own frame.
struct Walk {
    double distance = 4;
    std::vector<Waypoint> path;
    Vec2 from = Vec2::Zero();
    float heading = 0;
    std::optional<float> facing;
    double speed = 0;
    double start = 0;
    WalkStyle style;

    bool operator==(const Walk&) const = default;

    static void fields(auto& self, auto&& field) {
        field(self.distance, {.name = "distance",
                              .help = "How far to walk straight ahead, where there is no path",
                              .quantity = Quantity::length,
                              .minimum = 0.05,
                              .maximum = 1000});
        field(self.path, {.name = "path", .help = "The points to walk through"});
        field(self.from, {.name = "from",
                          .help = "Where it stands at first: X and Z",
                          .quantity = Quantity::length,
                          .minimum = -1000,
                          .maximum = 1000});
        field(self.heading, {.name = "heading", .help = "Which way it faces at first", .quantity = Quantity::angle});
        field(self.facing, {.name = "facing", .help = "Which way it turns at the end", .quantity = Quantity::angle});
        field(
            self.speed,
            {.name = "speed", .help = "Metres a second; 0 for the body's own easy pace", .minimum = 0, .maximum = 10});
        field(self.start, {.name = "start",
                           .help = "How long it stands before it sets off",
                           .quantity = Quantity::time,
                           .minimum = 0,
                           .maximum = 600});
        field(self.style, {.name = "style"});
    }
    void validate() const;
};

/// The clip "walk": the figure stands, walks through the path or `distance` straight ahead, and stands again exactly
/// at the end. A speed that is no walk for these legs gives the nearest that is. `figure` and `clothes` are as for
/// `retarget`. Throws Error if a value is out of range.
[[nodiscard]] Clip make_walk(const Walk& walk, const Figure& figure, float clothes = 0);

/// Two steps of an endless walk along +Z at `speed` metres a second: the last frame is the first, one stride on.
/// Haste both lengthens and quickens the steps. `step_bias` makes them that much longer, and so fewer.
[[nodiscard]] Clip make_stride(const Figure& figure, double speed, double step_bias = 1);

/// One frame: the figure stands at ease at the origin, as before a walk.
[[nodiscard]] Clip make_stand(const Figure& figure);

}  // namespace toile
