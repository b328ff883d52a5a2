#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "toile/cloth/fabric.h"
#include "toile/mesh/mesh.h"

namespace toile {

/// One triangle of cloth.
struct ClothTriangle {
    Triangle corners{};
    /// Its corners as it was cut, in metres: x along the weft and y along the warp. Only their differences count.
    std::array<Vec2, 3> flat{Vec2::Zero(), Vec2::Zero(), Vec2::Zero()};
    Index fabric = 0;
    /// Where cloth starts through cloth of another layer, the higher layer comes out on the side that the lower faces.
    Index layer = 0;

    static constexpr bool packed = true;
};

/// Two vertices that are drawn together, and then stay so.
struct Stitch {
    Index from = 0;
    Index to = 0;

    static constexpr bool packed = true;
};

/// A length of elastic between two vertices. It pulls, and never pushes.
struct Elastic {
    Index from = 0;
    Index to = 0;
    float length = 0;     ///< at rest
    float stiffness = 0;  ///< newtons for each unit of strain

    static constexpr bool packed = true;
};

/// An edge between two triangles that is pressed into a fold.
struct Crease {
    Index from = 0;
    Index to = 0;
    float angle = 0;  ///< from flat: above 0 for a ridge on the side that the triangles face

    static constexpr bool packed = true;
};

/// Any number of pieces of cloth, as the solver takes them. Every vertex has a triangle, every triangle has an area,
/// and neighbours face the same way. An edge of more than two triangles is a free hinge.
struct Cloth {
    std::vector<Vec3> positions;  ///< where it starts, in the world
    std::vector<ClothTriangle> triangles;
    std::vector<Fabric> fabrics;
    /// A shape of it whose curves and folds are those of rest. Empty where it would lie flat.
    std::vector<Vec3> rest_shape;
    std::vector<Stitch> stitches;
    std::vector<Elastic> elastics;
    std::vector<Crease> creases;

    static constexpr std::size_t max_vertices = 500'000;
};

}  // namespace toile
