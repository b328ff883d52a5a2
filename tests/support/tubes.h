#pragma once

#include "toile/mesh/mesh.h"

namespace toile::testing {

/// Closed prisms from Y = 0 to Y = 1, one over each outline (x, z), which runs clockwise as seen from above.
inline Mesh prisms(const std::vector<std::vector<Vec2>>& outlines) {
    Topology topology;
    std::vector<Vec3> positions;
    for (const std::vector<Vec2>& outline : outlines) {
        const auto first = static_cast<Index>(positions.size());
        const auto count = static_cast<Index>(outline.size());
        std::vector<Index> bottom;
        std::vector<Index> top;
        for (Index i = 0; i < count; ++i) {
            positions.emplace_back(outline[i].x(), 0, outline[i].y());
            positions.emplace_back(outline[i].x(), 1, outline[i].y());
            const Index here = first + 2 * i;
            const Index next = first + 2 * ((i + 1) % count);
            topology.add_face(std::array{here, here + 1, next + 1, next});
            bottom.push_back(here);
            top.insert(top.begin(), here + 1);
        }
        topology.add_face(bottom);
        topology.add_face(top);
    }
    return {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
}

inline std::vector<Vec2> circle(float radius, float centre_x = 0, int corners = 360) {
    std::vector<Vec2> outline(corners);
    for (int i = 0; i < corners; ++i) {
        const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(corners);
        outline[i] = {centre_x + radius * std::cos(angle), radius * std::sin(angle)};
    }
    return outline;
}

}  // namespace toile::testing
