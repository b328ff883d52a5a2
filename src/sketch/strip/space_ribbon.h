#pragma once

#include "toile/sketch/strips.h"

namespace toile::sketch {

/// Turns the points of a curve in space into two ribbons at right angles, with a disc across each end and corner, so
/// that it shows from every side. One ribbon faces +Z for as long as the curve stays level. Use it as a FlatRibbon.
class SpaceRibbon {
public:
    SpaceRibbon(Strips& strips, float widest) : strips_(&strips), per_width_(1 / widest) {}

    void add(std::span<const Point> points);
    void finish();
    void set_widest(float widest) { per_width_ = 1 / widest; }

private:
    void reach(const Point& point);
    void start_along(const Vec3& direction);
    Index add_rung(const Vec3& direction);
    void add_leg(Index end);
    void add_cap(float way);
    void add_half_disc(const Vec3& side, const Vec3& tip);
    void add_triangle(Index a, Index b, Index c);
    Index add_vertex(const Vec3& direction, float v);

    Strips* strips_;
    float per_width_;

    int points_ = 0;  ///< of the run, up to 2
    Point last_;
    std::optional<Point> skipped_;  ///< the latest that was too near to `last_` to give a direction
    Vec3 direction_ = Vec3::UnitX();
    Vec3 side_ = Vec3::UnitY();
    Index rung_ = 0;  ///< the first of four vertices
    float along_ = 0;
};

}  // namespace toile::sketch
