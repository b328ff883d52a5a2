#pragma once

#include "toile/sketch/stroke.h"

namespace toile::sketch {

/// The place, width, opacity and time at a share of the way from one point of a plane's line to the next.
[[nodiscard]] inline Point mixed(const Point& from, const Point& to, float share) {
    const auto mix = [&](float a, float b) { return a + share * (b - a); };
    return {.spot = {.at = from.spot.at + share * (to.spot.at - from.spot.at)},
            .width = std::max(mix(from.width, to.width), 0.0F),
            .opacity = std::clamp(mix(from.opacity, to.opacity), 0.0F, 1.0F),
            .time = mix(from.time, to.time)};
}

/// Hermite's cubic between two places, with its velocities there.
[[nodiscard]] inline Vec3 on_cubic(const Vec3& from, const Vec3& leaving, const Vec3& to, const Vec3& arriving,
                                   float t) {
    const float s = 1 - t;
    return from + t * t * (3 - 2 * t) * (to - from) + t * s * (s * leaving - t * arriving);
}

/// How many points after a segment's end, and before its start, decide how it curves.
inline constexpr std::size_t rounding_reach = 2;

/// Adds the points of a line on a plane from `first` up to `last` to `curve`. Before each come those that make the way
/// to it a curve, where it would show as straight.
void add_rounded(std::span<const Point> line, std::size_t first, std::size_t last, std::vector<Point>& curve);

/// The centre line as `add_flat_strip` draws it.
[[nodiscard]] std::vector<Point> rounded(std::span<const Point> line);

/// Whether no curve is drawn through each point. The ends of runs are corners.
[[nodiscard]] std::vector<bool> corners_of(std::span<const Point> line);

/// The line with each of `corners` repeated where a curve would be drawn through it.
[[nodiscard]] std::vector<Point> with_corners(std::span<const Point> line, const std::vector<bool>& corners);

}  // namespace toile::sketch
