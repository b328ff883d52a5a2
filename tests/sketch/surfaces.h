#pragma once

#include <functional>

#include "support/tubes.h"
#include "toile/sketch/projection.h"

namespace toile::sketch::surfaces {

/// From -0.5 to 0.5 in X and Z, and from 0 to 1 in Y.
inline Mesh cube() {
    return testing::prisms({{{0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.5F}}});
}

/// Triangles with vertices of their own, as a file has rounded them, and every third the wrong way round.
inline Mesh loose(const Mesh& mesh) {
    Topology topology;
    std::vector<Vec3> positions;
    for (const Triangle& triangle : triangulate(*mesh.topology)) {
        const auto first = static_cast<Index>(positions.size());
        for (const Index vertex : triangle) {
            positions.emplace_back(mesh.positions[vertex] + Vec3::Constant(first % 2 == 0 ? 0 : 2e-7F));
        }
        topology.add_face(first % 9 == 0 ? Triangle{first, first + 2, first + 1}
                                         : Triangle{first, first + 1, first + 2});
    }
    return {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
}

/// `place` takes two numbers from 0 to 1.
inline Mesh grid(Index cells, const std::function<Vec3(float, float)>& place) {
    Topology topology;
    std::vector<Vec3> positions;
    for (Index row = 0; row <= cells; ++row) {
        for (Index column = 0; column <= cells; ++column) {
            positions.push_back(place(static_cast<float>(column) / cells, static_cast<float>(row) / cells));
            if (const Index v = row * (cells + 1) + column; row < cells && column < cells) {
                topology.add_face(std::array{v, v + 1, v + cells + 2, v + cells + 1});
            }
        }
    }
    return {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
}

/// Of radius 0.5, about (0, 0.5, 0), with 28,800 triangles.
inline Mesh ball() {
    return grid(120, [](float u, float v) {
        return Vec3(turn(2 * pi * u, Vec3::UnitY()) * turn(pi * v, Vec3::UnitX()) * Vec3(0, -0.5F, 0) +
                    Vec3(0, 0.5F, 0));
    });
}

inline Support support_of(const Mesh& mesh) {
    return {.facets = std::make_shared<const Facets>(mesh)};
}

inline Stroke line_through(const Facets& facets, const std::vector<Vec3>& places, float width = 0.01F) {
    Stroke stroke;
    for (const Vec3& place : places) {
        extend_line(stroke.points, {.spot = facets.nearest(place), .width = width}, &facets);
    }
    return stroke;
}

inline Stroke pen_line(const Support& support, const View& view, const Vec2& from, const Vec2& to, int steps,
                       float width) {
    Stroke stroke;
    for (int step = 0; step <= steps; ++step) {
        if (const auto spot = spot_under(support, view, from + (to - from) * step / steps)) {
            extend_line(stroke.points, {.spot = *spot, .width = width}, support, view);
        }
    }
    return stroke;
}

inline int run_count(const Stroke& stroke) {
    int count = 0;
    for_each_run(stroke.points, [&](std::span<const Point> /*run*/) { ++count; });
    return count;
}

/// Calls `visit` with both ends of each straight stretch, in the world.
void for_each_stretch(const Stroke& stroke, const Support& support, const auto& visit) {
    const auto at = [&](const Point& point) {
        return Vec3(support.world_from_canvas * position_on(support.facets.get(), point.spot));
    };
    for (std::size_t k = 1; k < stroke.points.size(); ++k) {
        if (stroke.points[k].begins == 0) {
            visit(at(stroke.points[k - 1]), at(stroke.points[k]));
        }
    }
}

inline float length_of(const Stroke& stroke, const Support& support) {
    float length = 0;
    for_each_stretch(stroke, support, [&](const Vec3& from, const Vec3& to) { length += (to - from).norm(); });
    return length;
}

}  // namespace toile::sketch::surfaces
