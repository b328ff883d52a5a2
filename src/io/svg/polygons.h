#pragma once

#include <array>
#include <span>
#include <vector>

#include "toile/core/math.h"

namespace toile::svg {

using Pixel = Eigen::Vector2d;
/// A function of the picture, a·x + b·y + c. As a cut, it keeps the side where it is positive.
using Slope = Eigen::Vector3d;
/// Convex. It has a positive area, or no corners, except where a function says otherwise.
using Polygon = std::vector<Pixel>;
using Corners = std::array<Vec2, 3>;

[[nodiscard]] inline double value_at(const Slope& slope, const Pixel& pixel) {
    return slope.head<2>().dot(pixel) + slope.z();
}

/// The cut moved by some pixels, so that it keeps more.
[[nodiscard]] inline Slope widened(const Slope& cut, double pixels) {
    return cut + Slope(0, 0, pixels * cut.head<2>().norm());
}

/// Signed.
[[nodiscard]] double area_of(std::span<const Pixel> polygon);
[[nodiscard]] Eigen::AlignedBox2d box_of(std::span<const Pixel> polygon);
[[nodiscard]] Polygon polygon_of(const Corners& corners);
[[nodiscard]] Polygon hull_of(std::vector<Pixel> points);

/// The polygon may run either way.
void cut_down(Polygon& polygon, const Slope& cut);

/// What both cover, without the sliver along an edge that they share.
[[nodiscard]] Polygon overlap_of(Polygon first, const Polygon& second);

/// Closed loops in hundredths of a pixel, filled by the non-zero rule.
using Outline = std::vector<std::vector<Eigen::Vector2i>>;

/// Gathers polygons into the outline of what they cover.
class Cover {
public:
    /// The polygon may run either way.
    void add(std::span<const Pixel> polygon);
    void add(const Outline& outline);
    [[nodiscard]] bool empty() const { return edges_.empty(); }
    [[nodiscard]] Outline outline(const Outline& without = {}) const;

private:
    using Edge = std::array<int, 4>;
    void add_edge(const Eigen::Vector2i& from, const Eigen::Vector2i& to);

    std::vector<Edge> edges_;
};

/// Without the corners that change it by less than a twentieth of a pixel.
[[nodiscard]] Outline simplified(Outline outline);

}  // namespace toile::svg
