#include <set>

#include "sew/cutting.h"
#include "toile/core/disjoint_sets.h"

namespace toile::sewing {
namespace {

/// The groups of vertices that become one. No triangle may lose a side, so two corners of one are never joined: that is
/// asked where a gather is very full, or a seam's sides end a hair apart.
DisjointSets joined_vertices(const CutPieces& cut) {
    const Index count = cut.garment.vertex_count;
    std::vector<std::vector<Index>> neighbours(count);
    for (const ClothTriangle& triangle : cut.garment.triangles) {
        for (const Index v : triangle.corners) {
            std::ranges::remove_copy(triangle.corners, std::back_inserter(neighbours[v]), v);
        }
    }
    DisjointSets groups(count);
    for (const Stitch& stitch : cut.stitches) {
        const auto [kept, gone] = std::ranges::minmax({groups.group_of(stitch.from), groups.group_of(stitch.to)});
        const auto is_gone = [&, gone = gone](Index v) { return groups.group_of(v) == gone; };
        if (kept != gone && std::ranges::none_of(neighbours[kept], is_gone)) {
            neighbours[kept].insert(neighbours[kept].end(), neighbours[gone].begin(), neighbours[gone].end());
            groups.join(kept, gone);
        }
    }
    return groups;
}

}  // namespace

Drape merge_seams(const CutPieces& cut, std::span<const Vec3> positions) {
    DisjointSets groups = joined_vertices(cut);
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
    for (ClothTriangle& triangle : garment.triangles) {
        renumber(triangle.corners);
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
