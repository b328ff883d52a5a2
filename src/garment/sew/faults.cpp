#include "toile/cloth/crossings.h"
#include "toile/garment/sew.h"
#include "toile/mesh/triangle_tree.h"

namespace toile {

DrapeFaults faults_of(const Drape& drape, const Mesh& skin, std::span<const Drape> beneath) {
    const std::vector<Vec3> positions = drape.positions.to_vector();
    const std::vector<Triangle> triangles = triangles_of(*drape.garment);
    const std::vector<Vec3> skin_positions = skin.positions.to_vector();
    const std::vector<Triangle> skin_triangles = triangulate(*skin.topology);
    DrapeFaults faults{.body_crossings = crossings(positions, triangles, skin_positions, skin_triangles).size(),
                       .self_crossings = crossings(positions, triangles).size()};
    for (const Drape& inner : beneath) {
        faults.self_crossings +=
            crossings(positions, triangles, inner.positions.to_vector(), triangles_of(*inner.garment)).size();
    }

    // A ray from inside leaves the skin more often than it enters. One through an edge can miscount, so three vote.
    const TriangleTree tree(skin_positions, skin_triangles);
    const std::array ways{Vec3(0.23F, 0.37F, 0.9F), Vec3(0.94F, 0.15F, -0.3F), Vec3(-0.25F, 0.92F, -0.31F)};
    const auto inside = [&](const Vec3& point) {
        return std::ranges::count_if(ways, [&](const Vec3& way) {
                   int depth = 0;
                   for (const TrianglePoint& hit : tree.all_hits({point, way.normalized()})) {
                       const auto [a, b, c] = skin_triangles[hit.triangle];
                       const Vec3 normal =
                           (skin_positions[b] - skin_positions[a]).cross(skin_positions[c] - skin_positions[a]);
                       depth += normal.dot(way) > 0 ? 1 : -1;
                   }
                   return depth > 0;
               }) > 1;
    };
    faults.inside = std::ranges::count_if(positions, inside);
    return faults;
}

}  // namespace toile
