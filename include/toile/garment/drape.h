#pragma once

#include <memory>
#include <string>
#include <vector>

#include "toile/cloth/cloth.h"
#include "toile/garment/pattern.h"

namespace toile {

/// The vertices along one edge of a piece, from its start to its end.
struct SewnEdge {
    Index piece = 0;
    std::string edge;
    std::vector<Index> vertices;
    std::vector<float> shares;  ///< of the edge's length, at each vertex

    static void fields(auto& self, auto&& field) {
        field(self.piece, {.name = "piece"});
        field(self.edge, {.name = "edge"});
        field(self.vertices, {.name = "vertices"});
        field(self.shares, {.name = "shares"});
    }
};

/// A garment as one mesh, with its seams merged. It says nothing of where the garment is.
struct SewnGarment {
    Pattern pattern;  ///< whole, and only the pieces that are worn. A ready-made garment has none
    Index vertex_count = 0;
    /// Each one's `fabric` is its piece's index, and its `flat` is `on_piece` turned so that the grain runs along y.
    /// Its `layer` is 1 on a flap that lies over the rest, as a collar does.
    std::vector<ClothTriangle> triangles;
    std::vector<Vec2> on_piece;   ///< three for each triangle, in its piece's frame
    std::vector<Fabric> fabrics;  ///< one for each piece
    std::vector<SewnEdge> edges;  ///< of outlines and holes
    std::vector<Elastic> elastics;
    std::vector<Crease> creases;
    std::vector<Index> held;  ///< vertices that keep their place on the skin
    bool rigid = false;       ///< as shoes are: it only follows the skin, and other garments collide with it

    static void fields(auto& self, auto&& field) {
        field(self.pattern, {.name = "pattern"});
        field(self.vertex_count, {.name = "vertex_count"});
        field(self.triangles, {.name = "triangles"});
        field(self.on_piece, {.name = "on_piece"});
        field(self.fabrics, {.name = "fabrics"});
        field(self.edges, {.name = "edges"});
        field(self.elastics, {.name = "elastics"});
        field(self.creases, {.name = "creases"});
        field(self.held, {.name = "held"});
        field(self.rigid, {.name = "rigid"});
    }
    void validate() const;
};

/// A garment on a body in its bind pose, in the body's frame.
struct Drape {
    std::shared_ptr<const SewnGarment> garment;
    ChunkedArray<Vec3> positions;

    static void fields(auto& self, auto&& field) {
        field(self.garment, {.name = "garment", .required = true});
        field(self.positions, {.name = "positions", .required = true});
    }
    void validate() const;
};

[[nodiscard]] std::vector<Triangle> triangles_of(const SewnGarment& garment);

/// The drape as the cloth solver takes it.
[[nodiscard]] Cloth cloth_of(const Drape& drape, Index layer = 0);

}  // namespace toile
