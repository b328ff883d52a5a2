#pragma once

#include <span>
#include <vector>

#include "toile/core/math.h"

/// Sums and differences of flat areas, on a grid of a micrometre.
namespace toile::print {

using Ring = std::vector<Vec2>;
using Rectangle = Eigen::AlignedBox2f;

/// Anticlockwise rings add to it, and clockwise ones take from it.
using Region = std::vector<Ring>;

[[nodiscard]] Region merged(const Region& region);
[[nodiscard]] Region without(const Region& region, const Region& other);
[[nodiscard]] Region within(const Region& region, const Region& other);
[[nodiscard]] Region grown(const Region& region, float distance);
/// The stretches of an open line that lie in a region.
[[nodiscard]] std::vector<Ring> stretches_within(const Ring& line, const Region& region);

/// The outer ring with the most area; empty if there is none.
[[nodiscard]] Ring largest(const Region& region);
[[nodiscard]] Ring anticlockwise(Ring ring);
[[nodiscard]] Ring corners_of(const Rectangle& rectangle);
[[nodiscard]] Rectangle bounds_of(std::span<const Vec2> points);
[[nodiscard]] Ring transformed(Ring ring, const Eigen::Affine2f& transform);

[[nodiscard]] inline float cross(const Vec2& a, const Vec2& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// A quarter turn clockwise: outwards, from an anticlockwise line.
[[nodiscard]] inline Vec2 right_of(const Vec2& direction) {
    return {direction.y(), -direction.x()};
}

[[nodiscard]] Eigen::Affine2f reflection(const Vec2& point, const Vec2& direction);

/// How far a ray goes before it meets a ring; infinite if it never does.
[[nodiscard]] float reach(const Vec2& start, const Vec2& direction, const Ring& ring);

}  // namespace toile::print
