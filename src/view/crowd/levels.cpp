#include "levels.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstddef>
#include <map>

namespace toile::gl {
namespace {

/// Where the texture is likeliest to be plain: in the middle of the largest triangle.
Vec2 plain_spot(const SplitTopology& split, const std::vector<Vec3>& positions) {
    const Triangle largest = std::ranges::max(split.triangles, {}, [&](const Triangle& one) {
        return (positions[one[1]] - positions[one[0]]).cross(positions[one[2]] - positions[one[0]]).squaredNorm();
    });
    return (split.uvs[largest[0]] + split.uvs[largest[1]] + split.uvs[largest[2]]) / 3;
}

void simplify(std::vector<Index>& corners, const std::vector<Vec3>& positions, float error) {
    const float* points = positions[0].data();
    const float share = error / meshopt_simplifyScale(points, positions.size(), sizeof(Vec3));
    corners.resize(meshopt_simplify(corners.data(), corners.data(), corners.size(), points, positions.size(),
                                    sizeof(Vec3), 0, share, 0, nullptr));
    meshopt_optimizeVertexCache(corners.data(), corners.data(), corners.size(), positions.size());
}

}  // namespace

SimplifiedSurface::SimplifiedSurface(const Surface& surface, int level) {
    SplitTopology split = split_seams(*surface.mesh.topology);
    if (split.triangles.empty()) {
        return;
    }
    split.uvs.resize(split.source.size(), Vec2::Zero());
    std::vector<Vec3> positions(split.source.size());
    std::ranges::transform(split.source, positions.begin(), [&](Index v) { return surface.mesh.positions[v]; });
    if (level > 0) {
        std::ranges::fill(split.uvs, plain_spot(split, positions));
        split.triangles = triangulate(*surface.mesh.topology);
        positions.resize(surface.mesh.positions.size());
    }
    for (const Triangle& triangle : split.triangles) {
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    }
    simplify(corners, positions, level_errors.at(level));

    std::map<Index, Index> drawn_number;
    std::map<Index, Index> kept_number;
    for (Index& corner : corners) {
        const auto [number, is_new] = drawn_number.try_emplace(corner, drawn.size());
        if (is_new) {
            const auto [entry, added] = kept_number.try_emplace(split.source[corner], kept.size());
            if (added) {
                kept.push_back(entry->first);
            }
            drawn.push_back(entry->second);
            uvs.push_back(split.uvs[corner]);
        }
        corner = number->second;
    }
    for (std::size_t c = 0; c < corners.size(); c += 3) {
        closed.add_face(std::array{drawn[corners[c]], drawn[corners[c + 1]], drawn[corners[c + 2]]});
    }
}

}  // namespace toile::gl
