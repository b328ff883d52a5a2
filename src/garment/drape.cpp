#include "toile/garment/drape.h"

#include "toile/core/error.h"

namespace toile {

void SewnGarment::validate() const {
    const auto known = [&](Index vertex) { return vertex < vertex_count; };
    const auto sound_triangle = [&](const ClothTriangle& triangle) {
        return std::ranges::all_of(triangle.corners, known) && triangle.fabric < fabrics.size();
    };
    const auto sound_edge = [&](const SewnEdge& edge) {
        return edge.piece < pattern.pieces.size() && edge.shares.size() == edge.vertices.size() &&
               std::ranges::all_of(edge.vertices, known);
    };
    const auto sound_tie = [&](const auto& tie) { return known(tie.from) && known(tie.to); };
    const bool sound = on_piece.size() == 3 * triangles.size() &&
                       (pattern.pieces.empty() || pattern.pieces.size() == fabrics.size()) &&
                       std::ranges::all_of(triangles, sound_triangle) && std::ranges::all_of(edges, sound_edge) &&
                       std::ranges::all_of(elastics, sound_tie) && std::ranges::all_of(creases, sound_tie) &&
                       std::ranges::all_of(held, known);
    if (!sound) {
        throw Error("a garment's mesh names a vertex or a piece that it lacks");
    }
}

void Drape::validate() const {
    if (!garment || positions.size() != garment->vertex_count) {
        throw Error("a drape needs a position for each vertex of its garment");
    }
}

std::vector<Triangle> triangles_of(const SewnGarment& garment) {
    std::vector<Triangle> triangles(garment.triangles.size());
    std::ranges::transform(garment.triangles, triangles.begin(), &ClothTriangle::corners);
    return triangles;
}

Cloth cloth_of(const Drape& drape, Index layer) {
    const SewnGarment& garment = *drape.garment;
    Cloth cloth{.positions = drape.positions.to_vector(),
                .triangles = garment.triangles,
                .fabrics = garment.fabrics,
                .elastics = garment.elastics,
                .creases = garment.creases};
    for (ClothTriangle& triangle : cloth.triangles) {
        triangle.layer += 2 * layer;
    }
    return cloth;
}

}  // namespace toile
