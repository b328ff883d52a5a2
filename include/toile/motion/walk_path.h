#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "toile/motion/walk.h"

namespace toile {

/// The line that a walk follows from one stand to the next.
struct RoutePiece {
    std::vector<Vec2> line;  ///< a point every few centimetres; only one, where it turns on the spot
    Waypoint stop;           ///< what it does at the end
};

/// Smooth through the walk's points, except at a stop and where it turns back. There is always a piece.
[[nodiscard]] std::vector<RoutePiece> route_of(const Walk& walk);

/// A few points whose route keeps within `tolerance` of a drawn line, without the hand's tremor. They start and end
/// as the line does.
[[nodiscard]] std::vector<Vec2> waypoints_along(std::span<const Vec2> drawn, float tolerance = 0.05F);

/// Where a foot is put down.
struct Footprint {
    int side = 0;  ///< 0 for the left
    Vec2 heel = Vec2::Zero();
    Vec2 toe = Vec2::Zero();
    double time = 0;  ///< 0 for the two that it starts from
};

struct WalkPlan {
    std::vector<Footprint> footprints;
    double length = 0;  ///< of the route
    double speed = 0;   ///< on the straight: the walk's own, unless that is 0 or outside the next two
    double slowest = 0;
    double fastest = 0;
};

/// The steps of `make_walk`, for much less work, on any humanoid.
[[nodiscard]] WalkPlan plan_walk(const Walk& walk, const Figure& figure);

struct NamedStyle {
    std::string_view name;
    WalkStyle style;
};

/// Styles to start from. The first is the default.
[[nodiscard]] std::span<const NamedStyle> walk_styles();

}  // namespace toile
