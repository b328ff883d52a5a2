#include "surface/laid_facet.h"

namespace toile::sketch {
namespace {

using Eigen::Vector3d;

/// No edge is taken to be shorter, and no facet thinner for its length, so that nothing divides by 0.
constexpr double least = 1e-10;
constexpr double hair = 1e-7;

Vector3d exact_position(const Facets& facets, const Spot& spot) {
    const Triangle& triangle = facets.triangles()[spot.facet];
    const auto at = [&](int k) { return Vector3d(facets.positions()[triangle[k]].cast<double>()); };
    return at(0) + double{spot.at.x()} * (at(1) - at(0)) + double{spot.at.y()} * (at(2) - at(0));
}

}  // namespace

LaidFacet::LaidFacet(const Facets& facets, Index facet) : facets_(&facets), facet_(facet) {
    corners_[0] = Unfolded::Zero();
    corners_[1] = {std::max((position(1) - position(0)).norm(), least), 0};
    lay_last_corner();
}

void LaidFacet::lay_last_corner() {
    const Vector3d base = (position(1) - position(0)).normalized();
    const Vector3d side = position(2) - position(0);
    const Unfolded along = (corners_[1] - corners_[0]).normalized();
    const double ahead = side.dot(base);
    const double height = std::max((side - ahead * base).norm(), least);
    corners_[2] = corners_[0] + ahead * along + height * Unfolded(-along.y(), along.x());
}

int LaidFacet::corner_with(Index wanted) const {
    int k = 0;
    while (k < 3 && knot(k) != wanted) {
        ++k;
    }
    return k;
}

double LaidFacet::size() const {
    return std::sqrt(std::max({(corner(1) - corner(0)).squaredNorm(), (corner(2) - corner(1)).squaredNorm(),
                               (corner(0) - corner(2)).squaredNorm()}));
}

LaidFacet LaidFacet::beyond(int edge, Index neighbour) const {
    LaidFacet next = *this;
    next.facet_ = neighbour;
    const Triangle& knots = facets_->knots(neighbour);
    for (int k = 0; k < 2; ++k) {
        next.order_[k] = static_cast<int>(std::ranges::find(knots, knot(edge + 1 - k)) - knots.begin());
        next.corners_[k] = corner(edge + 1 - k);
    }
    next.order_[2] = 3 - next.order_[0] - next.order_[1];
    next.lay_last_corner();
    return next;
}

Vector3d LaidFacet::shares_at(const Unfolded& place) const {
    Vector3d shares;
    for (int k = 0; k < 3; ++k) {
        shares[k] = std::max(leftness(corner(k + 2) - corner(k + 1), place - corner(k + 1)), 0.0);
    }
    return shares.sum() > 0 ? Vector3d(shares / shares.sum()) : Vector3d::Constant(1.0 / 3);
}

Unfolded LaidFacet::place_of(const Spot& spot) const {
    Vector3d shares;
    if (spot.facet == facet_) {
        const Vector3d own(1.0 - spot.at.x() - spot.at.y(), spot.at.x(), spot.at.y());
        shares = {own[order_[0]], own[order_[1]], own[order_[2]]};
    } else {
        const Vector3d point = exact_position(*facets_, spot);
        const Vector3d normal = (position(1) - position(0)).cross(position(2) - position(0)).normalized();
        for (int k = 0; k < 3; ++k) {
            shares[k] = (position(k + 2) - position(k + 1)).cross(point - position(k + 1)).dot(normal);
        }
        shares /= std::max(shares.sum(), least * least);
    }
    shares = shares.cwiseMax(hair);
    return (shares[0] * corner(0) + shares[1] * corner(1) + shares[2] * corner(2)) / shares.sum();
}

Spot LaidFacet::spot_at(const Unfolded& place) const {
    const Vector3d shares = shares_at(place);
    Vec3 own;
    for (int k = 0; k < 3; ++k) {
        own[order_[k]] = static_cast<float>(shares[k]);
    }
    return {{own[1], own[2], 0}, facet_};
}

Eigen::Matrix<double, 3, 2> LaidFacet::space_from_plane() const {
    const Vector3d base = (position(1) - position(0)).normalized();
    const Vector3d side = position(2) - position(0);
    const Unfolded along = (corners_[1] - corners_[0]).normalized();
    return base * along.transpose() +
           (side - side.dot(base) * base).normalized() * Eigen::RowVector2d(-along.y(), along.x());
}

}  // namespace toile::sketch
