#pragma once

#include <memory>
#include <span>
#include <vector>

#include "attach/mesh_field.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/skin/figure.h"

namespace toile {

/// How much something belongs to each part of the body that a garment can go round. The trunk has the head.
struct LimbShares : Eigen::Matrix<float, 5, 1> {
    enum Part { trunk, l_arm, r_arm, l_leg, r_leg };
    using Eigen::Matrix<float, 5, 1>::Matrix;

    [[nodiscard]] float arms() const { return (*this)[l_arm] + (*this)[r_arm]; }
};

/// A body's skin in its bind pose, arranged for tying garments to it.
struct SkinParts {
    explicit SkinParts(const Figure& body);

    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<Vec3> normals;
    VertexRings rings;
    TriangleTree tree;
    std::vector<LimbShares> limbs;  ///< of each vertex
    float crotch = 0;               ///< heights
    float armpit = 0;
};

/// The skin's tangent plane at a vertex, and a point's height over it.
struct SkinGap {
    float gap = 0;  ///< below 0 inside
    Vec3 normal = Vec3::UnitY();
};

/// Finds the skin near a point in a few steps over its edges, with no tree to build when the skin moves.
struct SkinProbe {
    const VertexRings& rings;
    std::span<const Vec3> positions;
    std::span<const Vec3> normals;

    /// Starts at `vertex`, and leaves it at the nearest vertex that lies downhill from there.
    [[nodiscard]] SkinGap operator()(const Vec3& point, Index& vertex) const {
        float least = (positions[vertex] - point).squaredNorm();
        for (Index from = ~Index{0}; from != vertex;) {
            from = vertex;
            for (const Index other : rings[from]) {
                if (const float apart = (positions[other] - point).squaredNorm(); apart < least) {
                    least = apart;
                    vertex = other;
                }
            }
        }
        return {(point - positions[vertex]).dot(normals[vertex]), normals[vertex]};
    }
};

}  // namespace toile
