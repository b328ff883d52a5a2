#pragma once

#include "toile/sketch/stroke.h"

namespace toile::sketch {

using Rectangle = Eigen::AlignedBox2f;

[[nodiscard]] inline float cross(const Vec2& a, const Vec2& b) {
    return a.x() * b.y() - a.y() * b.x();
}

[[nodiscard]] inline Vec2 left_of(const Vec2& direction) {
    return {-direction.y(), direction.x()};
}

/// The share of `step` at which a segment that starts at the origin comes nearest to `point`.
[[nodiscard]] inline float nearest_share(const Vec2& point, const Vec2& step) {
    const float squared = step.squaredNorm();
    return squared > 0 ? std::clamp(point.dot(step) / squared, 0.0F, 1.0F) : 0;
}

[[nodiscard]] inline float squared_distance_to_segment(const Vec2& point, const Vec2& from, const Vec2& to) {
    return (point - from - nearest_share(point - from, to - from) * (to - from)).squaredNorm();
}

/// Whether each has an end on either side of the other.
[[nodiscard]] inline bool segments_cross(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d) {
    const auto differ = [](float one, float other) { return (one < 0 && other > 0) || (one > 0 && other < 0); };
    return differ(cross(b - a, c - a), cross(b - a, d - a)) && differ(cross(d - c, a - c), cross(d - c, b - c));
}

/// A z that is only rounding does not count.
[[nodiscard]] inline bool is_on_plane(const Point& point) {
    const Vec3 at = point.spot.at.cwiseAbs();
    return at.z() <= 1e-6F * (1 + at.x() + at.y());
}

[[nodiscard]] inline bool is_on_plane(std::span<const Point> points) {
    return std::ranges::all_of(points, [](const Point& point) { return is_on_plane(point); });
}

[[nodiscard]] inline float widest_of(std::span<const Point> points) {
    float widest = 0;
    for (const Point& point : points) {
        widest = std::max(widest, point.width);
    }
    return widest;
}

}  // namespace toile::sketch
