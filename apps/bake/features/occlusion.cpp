#include "occlusion.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

namespace toile::bake {
namespace {

struct Disc {
    Vec3 centre;
    Vec3 normal;
    float area;
};

/// One for each triangle, from the lowest up.
std::vector<Disc> discs_of(const Cage& skin) {
    const auto positions = skin.positions();
    std::vector<Disc> discs;
    for (const auto& [a, b, c] : triangulate(skin.faces())) {
        const Vec3 twice_area = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
        discs.push_back(
            {(positions[a] + positions[b] + positions[c]) / 3, twice_area.normalized(), twice_area.norm() / 2});
    }
    std::ranges::stable_sort(discs, {}, [](const Disc& disc) { return disc.centre.y(); });
    return discs;
}

}  // namespace

// Sums the form factors of the discs that face the vertex. Unlike rays, they give no noise, which would fill the PNG.
std::vector<float> local_occlusion(const Cage& skin, std::span<const Vec3> normals, float range) {
    const auto positions = skin.positions();
    const std::vector<Disc> discs = discs_of(skin);
    std::vector<float> hidden(positions.size());
    tbb::parallel_for_each(skin.vertices(), [&](Index v) {
        auto disc =
            std::ranges::partition_point(discs, [&](const Disc& d) { return d.centre.y() < positions[v].y() - range; });
        float sum = 0;
        for (; disc != discs.end() && disc->centre.y() < positions[v].y() + range; ++disc) {
            const Vec3 line = disc->centre - positions[v];
            const float squared = line.squaredNorm();
            if (squared < range * range) {
                const float facing = std::max(normals[v].dot(line), 0.0F) * std::max(-disc->normal.dot(line), 0.0F);
                sum += facing / squared * disc->area / (pi * squared + 0.25F * disc->area) *
                       smoothstep(range, range / 2, std::sqrt(squared));
            }
        }
        hidden[v] = std::min(sum, 1.0F);
    });
    return hidden;
}

}  // namespace toile::bake
