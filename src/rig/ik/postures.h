#pragma once

#include "ik/linkage.h"

namespace toile::ik {

/// An arm or a leg at rest, in the frame of its top joint, with a length of 1.
struct LimbShape {
    Vec3d upper;
    Vec3d lower;
    Vec3d hinge;
    Vec3d ease;
    Vec3d outwards;
    Vec3d bulge;  ///< where the elbow or the knee likes to point while the limb lies along `ease`
    Vec3d least;  ///< the limits of the top joint
    Vec3d most;
    int twist = 1;
    double cell = 0;  ///< the distance over which the limb may change from one way of reaching to another
};

/// Angles of a limb's top joint, and the stops within which Newton's method finds only that way of reaching.
struct Posture {
    Vec3d angles = Vec3d::Zero();
    Vec3d lower = Vec3d::Zero();
    Vec3d upper = Vec3d::Zero();
    double lost = 0;      ///< up to 1 on a seam between two ways of reaching, and where the limits forbid the place
    double firmness = 0;  ///< up to 1 near either, where a twist or a sideways bend could tip both ways and is held
};

/// How a limb reaches a place, whatever its pose was. With `swivels`, the stops leave room for a pole or a turned hand.
///
/// Limits part the poses that reach a place into families: the elbow in or out, the arm over the top or round the side.
/// No choice among them is continuous. So the best of all is searched for only at the corners of a grid that is fixed
/// to the joint, and blended between them, which spreads every jump over one cell.
[[nodiscard]] Posture posture_for(const LimbShape& limb, const Vec3d& place, bool swivels);

/// Two bones about a hinge.
struct Elbow {
    double bend = 0;
    double mean = 0;  ///< of the squared distance between their far ends
    double swing = 0;

    Elbow(const Vec3d& upper, const Vec3d& lower, const Vec3d& axis);
    [[nodiscard]] double length(double angle) const { return std::sqrt(std::max(mean + swing * std::cos(angle), 0.0)); }
    [[nodiscard]] double angle(double span) const {
        return std::acos(std::clamp((span * span - mean) / swing, -1.0, 1.0));
    }
};

}  // namespace toile::ik
