#pragma once

#include <span>
#include <vector>

#include "fit/girths.h"
#include "fit/piece_warp.h"

namespace toile {

/// A triangle of a sewn garment, back on the piece as it is drawn: on its one half, if it is mirrored.
struct DrawnTriangle {
    Index piece = 0;
    std::array<Vec2, 3> corners;
    Vec3 place = Vec3::Zero();                              ///< on the body, as it was
    Eigen::Matrix2f stretch = Eigen::Matrix2f::Identity();  ///< that the new body asks of it, in that frame
};

/// A girth that a garment is to have.
struct WantedGirth {
    GirthLine line;
    double length = 0;
};

/// The warps that stretch a pattern's pieces as nearly as they can as the triangles ask, with sewn edges that match.
class PatternGrading {
public:
    PatternGrading(const Pattern& pattern, std::span<const DrawnTriangle> triangles,
                   std::span<const WantedGirth> girths);

    [[nodiscard]] const Pattern& graded() const { return graded_; }
    [[nodiscard]] Vec2 moved(Index piece, const Vec2& point) const { return warps_[piece].moved(point, unknowns_); }
    /// For each of the girths, how much longer it is than was wanted.
    [[nodiscard]] const std::vector<double>& girth_misses() const { return girth_misses_; }

private:
    /// Something that should be 0, and its gradient.
    struct Condition {
        double miss = 0;
        WarpSum gradient;
        double give = 0;
    };

    void add_stretches(WarpEnergy& energy, std::span<const DrawnTriangle> triangles) const;
    void add_mirrorings(WarpEnergy& energy, const Pattern& pattern, std::span<const DrawnTriangle> triangles) const;
    [[nodiscard]] Condition seam_condition(const Pattern& pattern, const Seam& seam) const;
    [[nodiscard]] Condition girth_condition(std::span<const DrawnTriangle> triangles, const WantedGirth& girth) const;

    std::vector<PieceWarp> warps_;
    Vector unknowns_;
    Pattern graded_;
    std::vector<double> girth_misses_;
};

/// By how much the first side of a seam is longer in `now` than it should be, given what it was in `before`.
[[nodiscard]] double seam_miss(const Pattern& before, const Pattern& now, const Seam& seam);

}  // namespace toile
