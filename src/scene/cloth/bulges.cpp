#include "cloth/bulges.h"

#include <algorithm>
#include <vector>

namespace toile {

void move_by_bulges(const Topology& topology, std::span<Vec3> positions, float times) {
    constexpr float most = 0.005F;
    const std::vector<Vec3> normals = vertex_normals(topology, positions);
    std::vector<float> lifts(positions.size());
    for (Index f = 0; f < topology.face_count(); ++f) {
        const std::span<const Index> face = topology.face(f);
        for (std::size_t k = 1; k < face.size(); ++k) {
            for (const Index a : face.first(k)) {
                const Index b = face[k];
                // An arc rises by an eighth of this, and a dome over a triangle by a sixth.
                const float bulge = (normals[a] - normals[b]).dot(positions[a] - positions[b]) / 6;
                lifts[a] = std::max(lifts[a], bulge);
                lifts[b] = std::max(lifts[b], bulge);
            }
        }
    }
    for (std::size_t v = 0; v < positions.size(); ++v) {
        positions[v] += times * std::min(lifts[v], most) * normals[v];
    }
}

}  // namespace toile
