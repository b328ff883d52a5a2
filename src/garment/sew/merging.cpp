#include <set>

#include "sew/cutting.h"
#include "toile/core/disjoint_sets.h"

namespace toile::sewing {

Drape merge_seams(const CutPieces& cut, std::span<const Vec3> positions) {
    DisjointSets groups(positions.size());
    for (const auto& [from, to] : cut.stitches) {
        groups.join(from, to);
    }
    std::vector<Index> numbers(positions.size());
    std::vector<Vec3> means;
    std::vector<float> counts;
    for (Index v = 0; v < positions.size(); ++v) {
        const Index group = groups.group_of(v);
        if (group == v) {
            numbers[v] = static_cast<Index>(means.size());
            means.push_back(positions[v]);
            counts.push_back(0);
        }
        const Index number = numbers[v] = numbers[group];
        means[number] += (positions[v] - means[number]) / ++counts[number];
    }

    SewnGarment garment = cut.garment;
    garment.vertex_count = static_cast<Index>(means.size());
    const auto renumber = [&](auto& vertices) {
        for (Index& v : vertices) {
            v = numbers[v];
        }
    };
    const auto renumber_ends = [&](auto& ties) {
        for (auto& tie : ties) {
            tie.from = numbers[tie.from];
            tie.to = numbers[tie.to];
        }
    };
    garment.triangles.clear();
    garment.on_piece.clear();
    for (std::size_t t = 0; t < cut.garment.triangles.size(); ++t) {
        ClothTriangle triangle = cut.garment.triangles[t];
        renumber(triangle.corners);
        // A triangle closes up where both ends of its side are sewn to one vertex.
        if (const auto [a, b, c] = triangle.corners; a != b && b != c && c != a) {
            garment.triangles.push_back(triangle);
            std::ranges::copy(std::span(cut.garment.on_piece).subspan(3 * t, 3), std::back_inserter(garment.on_piece));
        }
    }
    for (SewnEdge& edge : garment.edges) {
        renumber(edge.vertices);
    }
    renumber_ends(garment.elastics);
    renumber_ends(garment.creases);
    renumber(garment.held);
    const std::set held(garment.held.begin(), garment.held.end());
    garment.held.assign(held.begin(), held.end());
    return {std::make_shared<const SewnGarment>(std::move(garment)), ChunkedArray<Vec3>(means)};
}

}  // namespace toile::sewing
