#include "levels.h"

#include <meshoptimizer.h>

#include <cstddef>
#include <map>
#include <span>

namespace toile::gl {
namespace {

std::vector<Index> simplified(const std::vector<Index>& corners, const std::vector<Vec3>& positions, float error) {
    const float* points = positions[0].data();
    const float share = error / meshopt_simplifyScale(points, positions.size(), sizeof(Vec3));
    std::vector<Index> fewer(corners.size());
    fewer.resize(meshopt_simplify(fewer.data(), corners.data(), corners.size(), points, positions.size(), sizeof(Vec3),
                                  0, share, 0, nullptr));
    meshopt_optimizeVertexCache(fewer.data(), fewer.data(), fewer.size(), positions.size());
    return fewer;
}

}  // namespace

Levels::Levels(const Surface& surface) {
    const SplitTopology split = split_seams(*surface.mesh.topology);
    std::vector<Vec3> positions;
    positions.reserve(split.source.size());
    for (const Index vertex : split.source) {
        positions.push_back(surface.mesh.positions[vertex]);
    }
    std::vector<Index> all;
    for (const Triangle& triangle : split.triangles) {
        all.insert(all.end(), triangle.begin(), triangle.end());
    }
    for (int level = 0; level < level_count && !all.empty(); ++level) {
        all = corners[level] = simplified(all, positions, level_errors[level]);
    }

    std::map<Index, Index> drawn_number;
    std::map<Index, Index> kept_number;
    for (const Index corner : corners[0]) {
        if (drawn_number.try_emplace(corner, drawn.size()).second) {
            const auto [entry, added] = kept_number.try_emplace(split.source[corner], kept.size());
            if (added) {
                kept.push_back(entry->first);
            }
            drawn.push_back(entry->second);
            uvs.push_back(split.uvs.empty() ? Vec2::Zero() : split.uvs[corner]);
        }
    }
    for (std::vector<Index>& level : corners) {
        for (Index& corner : level) {
            corner = drawn_number.at(corner);
        }
    }
    for (std::size_t c = 0; c < corners[0].size(); c += 3) {
        finest.add_face(std::array{drawn[corners[0][c]], drawn[corners[0][c + 1]], drawn[corners[0][c + 2]]});
    }
}

}  // namespace toile::gl
