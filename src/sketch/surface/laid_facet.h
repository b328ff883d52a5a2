#pragma once

#include "toile/sketch/facets.h"

namespace toile::sketch {

/// A place in the plane into which facets are unfolded.
using Unfolded = Eigen::Vector2d;

/// Above 0 if `b` points to the left of `a`.
[[nodiscard]] inline double leftness(const Unfolded& a, const Unfolded& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// A part of the numbers from 0 to 1.
struct Interval {
    double low = 0;
    double high = 1;

    /// Keeps where a linear function, which is `at_0` at 0 and `at_1` at 1, is not below 0.
    void keep(double at_0, double at_1) {
        if (at_0 < 0 && at_1 < 0) {
            high = -1;
        } else if (at_0 < 0) {
            low = std::max(low, at_0 / (at_0 - at_1));
        } else if (at_1 < 0) {
            high = std::min(high, at_0 / (at_0 - at_1));
        }
    }
    [[nodiscard]] bool is_empty() const { return !(high - low > 1e-10); }
};

/// A facet laid in a plane at its true size. Its corners run anticlockwise there, and edge k goes from corner k to the
/// next. A facet that was laid beyond another has their common edge as edge 0.
class LaidFacet {
public:
    /// Face up.
    LaidFacet(const Facets& facets, Index facet);

    [[nodiscard]] Index facet() const { return facet_; }
    [[nodiscard]] bool is_face_down() const { return (order_[0] + 1) % 3 != order_[1]; }
    [[nodiscard]] const Unfolded& corner(int k) const { return corners_[k % 3]; }
    [[nodiscard]] Index knot(int k) const { return facets_->knots(facet_)[order_[k % 3]]; }
    [[nodiscard]] Eigen::Vector3d position(int k) const {
        return facets_->positions()[facets_->triangles()[facet_][order_[k % 3]]].cast<double>();
    }
    /// The corner that has a knot; 3 if none has.
    [[nodiscard]] int corner_with(Index wanted) const;
    /// The length of its longest edge.
    [[nodiscard]] double size() const;

    [[nodiscard]] std::span<const Index> neighbours(int edge) const {
        return facets_->all_across(facet_, order_[(edge + (is_face_down() ? 1 : 0)) % 3]);
    }
    /// One of those, unfolded into the same plane.
    [[nodiscard]] LaidFacet beyond(int edge, Index neighbour) const;

    /// Where a spot of this facet, or of another on its rim, lies. It is kept a hair inside the edges.
    [[nodiscard]] Unfolded place_of(const Spot& spot) const;
    /// A place outside is brought to the rim.
    [[nodiscard]] Spot spot_at(const Unfolded& place) const;
    /// Takes a direction of the plane to the canvas's frame.
    [[nodiscard]] Eigen::Matrix<double, 3, 2> space_from_plane() const;

private:
    void lay_last_corner();
    [[nodiscard]] Eigen::Vector3d shares_at(const Unfolded& place) const;

    const Facets* facets_;
    Index facet_;
    std::array<int, 3> order_{0, 1, 2};  ///< which of the facet's own corners each is
    std::array<Unfolded, 3> corners_;
};

}  // namespace toile::sketch
