#include "draft/lines.h"

#include <cmath>

#include "pattern/plane.h"

namespace toile {
namespace {

constexpr float same_point = 1e-5F;
constexpr int steps_in_span = 10;

Vec2 heading(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// The handles are as long as those of a circle's arc that leaves the chord at that angle.
std::array<Vec2, 2> handles_of(const Vec2& from, const Vec2& leaves, const Vec2& to, const Vec2& arrives) {
    const Vec2 chord = to - from;
    const auto reach = [&](const Vec2& other) {
        return 2 * chord.norm() / (3 * (1 + std::max(other.dot(chord.normalized()), 0.0F)));
    };
    // An end that lies close along the chord needs the longer handle, to leave the turning to the other.
    const float first = std::abs(cross_of(chord.normalized(), leaves)) + 0.05F;
    const float last = std::abs(cross_of(chord.normalized(), arrives)) + 0.05F;
    const float skew = 0.6F * (last - first) / (last + first) * std::min(first + last, 1.0F);
    return {from + (1 + skew) * reach(arrives) * leaves, to - (1 - skew) * reach(leaves) * arrives};
}

/// The direction at a free end: it leaves the chord as far as the other end does, on the other side.
Vec2 free_end(const Vec2& chord, const Vec2& other) {
    const Vec2 along = chord.normalized();
    return 2 * other.dot(along) * along - other;
}

/// The same beside an inner point: half as far, and never back against the chord in x or y.
Vec2 gentle_end(const Vec2& chord, const Vec2& other) {
    const Vec2 direction = 3 * chord.normalized() - other;
    return (direction.array() * chord.array() > 0).select(direction, Vec2::Zero()).normalized();
}

/// Shortened, if need be, to reach no further than the chord in x or y.
Vec2 within_chord(Vec2 handle, const Vec2& chord) {
    for (int axis = 0; axis < 2; ++axis) {
        if (handle[axis] * chord[axis] > chord[axis] * chord[axis]) {
            handle *= chord[axis] / handle[axis];
        }
    }
    return handle;
}

/// Each coordinate's slope is the harmonic mean of those on either side, and 0 where it turns back.
Vec2 direction_between(const Vec2& before, const Vec2& after) {
    const Vec2 a = before.normalized();
    const Vec2 b = after.normalized();
    Vec2 mean = Vec2::Zero();
    for (int axis = 0; axis < 2; ++axis) {
        if (a[axis] * b[axis] > 0) {
            mean[axis] = 2 * a[axis] * b[axis] / (a[axis] + b[axis]);
        }
    }
    return (mean.isZero() ? Vec2(a + b) : mean).normalized();
}

}  // namespace

DraftLine smooth_line(std::vector<Vec2> points, std::optional<float> leaves, std::optional<float> arrives) {
    const Vec2 end = points.back();
    const auto same = [](const Vec2& a, const Vec2& b) { return (a - b).norm() < same_point; };
    points.erase(std::unique(points.begin(), points.end(), same), points.end());
    PatternEdge edge{.start = points.front()};
    const std::size_t last = points.size() - 1;
    if (last == 0 || (last == 1 && !leaves && !arrives)) {
        return {std::move(edge), end};
    }
    std::vector<Vec2> directions(points.size(), Vec2::Zero());
    for (std::size_t i = 1; i < last; ++i) {
        directions[i] = direction_between(points[i] - points[i - 1], points[i + 1] - points[i]);
    }
    if (arrives) {
        directions[last] = heading(*arrives);
    }
    const auto end_of_span = last == 1 ? free_end : gentle_end;
    directions[0] = leaves ? heading(*leaves) : end_of_span(points[1] - points[0], directions[1]);
    if (!arrives) {
        directions[last] = end_of_span(points[last] - points[last - 1], directions[last - 1]);
    }
    edge.shape = last == 1 ? EdgeShape::curve : EdgeShape::polyline;
    for (std::size_t i = 0; i < last; ++i) {
        auto [b, c] = handles_of(points[i], directions[i], points[i + 1], directions[i + 1]);
        if (last == 1) {
            edge.controls = {b, c};
            break;
        }
        b = points[i] + within_chord(b - points[i], points[i + 1] - points[i]);
        c = points[i + 1] + within_chord(c - points[i + 1], points[i] - points[i + 1]);
        for (int step = i == 0 ? 1 : 0; step < steps_in_span; ++step) {
            const float t = static_cast<float>(step) / steps_in_span;
            const float u = 1 - t;
            edge.controls.emplace_back(u * u * (u * points[i] + 3 * t * b) + t * t * (3 * u * c + t * points[i + 1]));
        }
    }
    return {std::move(edge), end};
}

DraftLine part_of(const DraftLine& guide, const Vec2& from, const Vec2& to) {
    constexpr float crowded = 0.001F;
    const std::vector<Vec2>& points = guide.path.points();
    const float first = guide.path.nearest_share(from) * guide.path.length();
    const float last = guide.path.nearest_share(to) * guide.path.length();
    PatternEdge edge{.start = from};
    float along = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        along += (points[i] - points[i - 1]).norm();
        if (along > std::min(first, last) + crowded && along < std::max(first, last) - crowded) {
            edge.shape = EdgeShape::polyline;
            edge.controls.push_back(points[i]);
        }
    }
    if (first > last) {
        std::ranges::reverse(edge.controls);
    }
    return {std::move(edge), to};
}

Vec2 point_at(const DraftLine& line, int axis, float coordinate) {
    const std::vector<Vec2>& points = line.path.points();
    for (std::size_t i = 1; i < points.size(); ++i) {
        const float a = points[i - 1][axis] - coordinate;
        const float b = points[i][axis] - coordinate;
        if (a * b <= 0 && a != b) {
            return points[i - 1] + a / (a - b) * (points[i] - points[i - 1]);
        }
    }
    const bool first = std::abs(points.front()[axis] - coordinate) < std::abs(points.back()[axis] - coordinate);
    Vec2 nearer = first ? points.front() : points.back();
    nearer[axis] = coordinate;
    return nearer;
}

}  // namespace toile
