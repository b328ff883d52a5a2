#pragma once

#include <vector>

#include "bind/solid.h"

namespace toile::bind {

struct CrossSection {
    Vec3 centre;
    float radius = 0;  ///< the mean; 0 where there is no flesh
    float widest = 0;  ///< from side to side
};

/// The cut through the limb at `point` that is square to `axis`. Other flesh that the limb runs into hardly counts.
[[nodiscard]] CrossSection cross_section(const Solid& solid, const Vec3& point, const Vec3& axis);

/// Whether the solid is its own mirror image, but for `tolerance` times its size and for a small part of its area.
[[nodiscard]] bool is_symmetric(const Solid& solid, const Plane& plane, float tolerance);

[[nodiscard]] inline Vec3 mirror_image(const Vec3& point, const Plane& plane) {
    return point - 2 * plane.normal.dot(point - plane.point) * plane.normal;
}

/// A line through some points, with the steps of a grid smoothed out of it.
class Trail {
public:
    explicit Trail(std::vector<Vec3> points);

    [[nodiscard]] float length() const { return lengths_.back(); }
    /// `share` of the way along it.
    [[nodiscard]] Vec3 at(float share) const;
    [[nodiscard]] Vec3 direction(float share) const { return (at(share + 0.08F) - at(share - 0.08F)).normalized(); }

private:
    std::vector<Vec3> points_;
    std::vector<float> lengths_;
};

}  // namespace toile::bind
