#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/sketch/shapes.h"

namespace toile::sketch {
namespace {

constexpr Index segment_count = 64;

/// A line, and how far along it each point is.
struct Rail {
    std::vector<Vec3> points;
    std::vector<float> lengths;

    void add(const Vec3& point) {
        if (points.empty() || point != points.back()) {
            lengths.push_back(points.empty() ? 0 : lengths.back() + (point - points.back()).norm());
            points.push_back(point);
        }
    }
    [[nodiscard]] float length() const { return lengths.empty() ? 0 : lengths.back(); }
    [[nodiscard]] Vec3 at(float along) const {
        const std::size_t next = std::ranges::upper_bound(lengths, along) - lengths.begin();
        if (next == points.size()) {
            return points.back();
        }
        const float share = (along - lengths[next - 1]) / (lengths[next] - lengths[next - 1]);
        return points[next - 1] + share * (points[next] - points[next - 1]);
    }
};

}  // namespace

Mesh pulled_out(const StrokeView& stroke, const Facets* facets, const Vec3& pull) {
    Rail rail;
    for_each_run(stroke.points, [&](std::span<const Point> run) {
        Rail other;
        std::ranges::for_each(run, [&](const Point& point) { other.add(position_on(facets, point.spot)); });
        if (other.length() > rail.length()) {
            rail = std::move(other);
        }
    });
    if (rail.length() < 1e-4F) {
        throw Error("a dot cannot be pulled out into a canvas: draw a line");
    }
    const bool is_closed = stroke.head.form == Form::region ||
                           (rail.points.front() - rail.points.back()).norm() < rail.length() / segment_count;
    if (is_closed) {
        rail.add(Vec3(rail.points.front()));
    }
    const float segment = rail.length() / segment_count;
    std::vector<Vec3> positions;
    float area = 0;
    float outwards = 0;
    for (Index k = 0; k <= segment_count; ++k) {
        const Vec3 point = rail.at(static_cast<float>(k) * segment);
        if (k > 0) {
            const Vec3 normal = (point - positions[2 * k - 2]).cross(pull);
            area += normal.norm();
            outwards += normal.dot(point - positions[0]);
        }
        positions.insert(positions.end(), {point, point + pull});
    }
    // Only what is pulled across the line makes the canvas wide.
    if (const float width = area / rail.length(); !(width >= 3 * segment) || !std::isfinite(width)) {
        throw Error(
            fmt::format("the canvas would be {:.1f} cm wide, and must be at least {:.1f} cm, which is three of "
                        "its segments: pull further away from the stroke",
                        100 * width, 300 * segment));
    }
    positions.resize(positions.size() - (is_closed ? 2 : 0));

    // The front is the side to which it bulges.
    const bool is_reversed = outwards < -1e-4F * area * rail.length();
    Topology topology;
    for (Index k = 0; k < segment_count; ++k) {
        const auto next = static_cast<Index>((2 * k + 2) % positions.size());
        const auto u = [&](Index end) {
            return static_cast<float>(is_reversed ? segment_count - end : end) / segment_count;
        };
        std::array corners{2 * k, next, next + 1, 2 * k + 1};
        std::array uvs{Vec2(u(k), 0), Vec2(u(k + 1), 0), Vec2(u(k + 1), 1), Vec2(u(k), 1)};
        if (is_reversed) {
            std::ranges::reverse(corners);
            std::ranges::reverse(uvs);
        }
        topology.add_face(corners, uvs);
    }
    return {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(positions)};
}

}  // namespace toile::sketch
