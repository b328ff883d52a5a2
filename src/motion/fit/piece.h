#pragma once

#include <Eigen/Core>

#include "fit/corridor.h"

namespace toile::fit {

/// The slope on leaving a piece's first key, and that on reaching its last.
using Slopes = Eigen::Vector2d;

struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    [[nodiscard]] double nearest(double wanted) const { return std::min(std::max(wanted, low), high); }
};

/// All the slopes with which one piece passes its gates. A cubic is linear in them, so each gate is a strip in their
/// plane, and together those leave a convex polygon.
class SlopeRegion {
public:
    /// Each gate counts as `share` of its width.
    SlopeRegion(const Corridor& corridor, std::size_t from, std::size_t to, double share);

    /// If not, the region is what the gates that it could pass have left.
    [[nodiscard]] bool is_open() const { return open_; }
    /// Of one slope, 0 or 1, whatever the other.
    [[nodiscard]] Interval range(int slope) const;
    /// The same where the other is given.
    [[nodiscard]] Interval slice(int slope, double other) const;
    /// Keeps the part where `weights` times the slopes is in `allowed`. With no such part it stays, and returns false.
    bool narrow(const Slopes& weights, const Interval& allowed);

private:
    bool cut(const Slopes& weights, double most);

    std::vector<Slopes> corners_;
    bool open_ = true;
};

/// The squared error of one piece, each gate's in terms of its radius, as a function of its slopes.
struct Squares {
    Squares(const Corridor& corridor, std::size_t from, std::size_t to);

    Slopes best;
    double least = 0;
    Eigen::Matrix2d stiffness;  ///< half the Hessian

    /// How little it costs to move one slope from the best, if the other follows.
    [[nodiscard]] double give(int slope) const;
};

}  // namespace toile::fit
