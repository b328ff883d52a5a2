#include "toile/mesh/section.h"

#include <map>
#include <optional>

namespace toile {
namespace {

Edge ordered(Index a, Index b) {
    return {std::min(a, b), std::max(a, b)};
}

inline float height(const Vec3& point, const Plane& plane) {
    return plane.normal.x() * (point.x() - plane.point.x()) + plane.normal.y() * (point.y() - plane.point.y()) +
           plane.normal.z() * (point.z() - plane.point.z());
}

/// A vertex in the plane counts as above it, so that a curve never forks there.
std::optional<SectionPoint> crossing(const Edge& edge, std::span<const Vec3> positions, const Plane& plane) {
    const float from = height(positions[edge.a], plane);
    const float to = height(positions[edge.b], plane);
    if ((from < 0) == (to < 0)) {
        return std::nullopt;
    }
    const float t = from / (from - to);
    return SectionPoint{positions[edge.a] + t * (positions[edge.b] - positions[edge.a]), t < 0.5F ? edge.a : edge.b};
}

}  // namespace

std::vector<Edge> triangle_edges(const Topology& topology) {
    std::vector<Edge> edges;
    for (const Triangle& triangle : triangulate(topology)) {
        for (int c = 0; c < 3; ++c) {
            edges.push_back(ordered(triangle[c], triangle[(c + 1) % 3]));
        }
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

Section cut_edges(std::span<const Edge> edges, std::span<const Vec3> positions, const Plane& plane) {
    Section section;
    section.reserve(256);
    for (const Edge& edge : edges) {
        // Nearly all edges miss, and the tape spends its time finding that out.
        if ((height(positions[edge.a], plane) < 0) != (height(positions[edge.b], plane) < 0)) {
            section.push_back(*crossing(edge, positions, plane));
        }
    }
    return section;
}

Section nearest_contour(const Topology& topology, std::span<const Vec3> positions, const Plane& plane,
                        const Vec3& near) {
    // A triangle that is cut leads from the edge on which it goes under the plane to the one on which it comes up.
    std::map<Edge, Edge> next;
    std::map<Edge, Edge> previous;
    for (const Triangle& triangle : triangulate(topology)) {
        std::array<std::optional<Edge>, 2> cut;
        for (int c = 0; c < 3; ++c) {
            const Edge edge = ordered(triangle[c], triangle[(c + 1) % 3]);
            if (crossing(edge, positions, plane)) {
                cut.at(height(positions[triangle[c]], plane) < 0 ? 1 : 0) = edge;
            }
        }
        if (cut[0] && cut[1]) {
            next[*cut[0]] = *cut[1];
            previous[*cut[1]] = *cut[0];
        }
    }
    if (next.empty()) {
        return {};
    }
    const auto distance = [&](const auto& link) {
        return (crossing(link.first, positions, plane)->position - near).norm();
    };
    Edge edge = std::ranges::min_element(next, {}, distance)->first;
    // On an open mesh the curve has ends: start from one.
    while (const auto link = previous.extract(edge)) {
        edge = link.mapped();
    }
    Section contour;
    while (const auto link = next.extract(edge)) {
        contour.push_back(*crossing(edge, positions, plane));
        edge = link.mapped();
    }
    return contour;
}

Section convex_hull(const Section& points, const Vec3& normal) {
    if (points.size() < 3) {
        return points;
    }
    // Andrew's monotone chain.
    struct Flat {
        float x;
        float y;
        std::size_t index;
    };
    const Vec3 across = normal.unitOrthogonal();
    const Vec3 up = normal.cross(across);
    std::vector<Flat> flat(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        flat[i] = {across.dot(points[i].position), up.dot(points[i].position), i};
    }
    std::ranges::sort(flat, [](const Flat& a, const Flat& b) { return a.x < b.x || (a.x == b.x && a.y < b.y); });
    const auto turns_left = [](const Flat& a, const Flat& b, const Flat& c) {
        return double(b.x - a.x) * (c.y - a.y) > double(b.y - a.y) * (c.x - a.x);
    };
    std::vector<Flat> chain;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = chain.size();
        for (const Flat& point : flat) {
            while (chain.size() >= start + 2 && !turns_left(chain[chain.size() - 2], chain.back(), point)) {
                chain.pop_back();
            }
            chain.push_back(point);
        }
        chain.pop_back();
        std::ranges::reverse(flat);
    }
    Section hull(chain.size());
    std::ranges::transform(chain, hull.begin(), [&](const Flat& point) { return points[point.index]; });
    return hull;
}

double path_length(const Section& path, bool closed) {
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        length += (path[i].position - path[i - 1].position).norm();
    }
    return closed && !path.empty() ? length + (path.back().position - path.front().position).norm() : length;
}

}  // namespace toile
