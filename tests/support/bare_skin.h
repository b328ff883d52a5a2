#pragma once

#include <span>
#include <vector>

#include "toile/garment/drape.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::testing {

/// Finds where a surface shows through the cloth that covered it at rest, by rays along its normals.
class ShowThrough {
public:
    ShowThrough(const Mesh& surface, const Drape& cover)
        : topology_(surface.topology), triangles_(triangulate(*topology_)), cover_(triangles_of(*cover.garment)) {
        const std::vector<Vec3> positions = surface.positions.to_vector();
        const std::vector<Vec3> normals = vertex_normals(*topology_, positions);
        const TriangleTree cloth(cover.positions.to_vector(), cover_);
        for (Index v = 0; v < positions.size(); ++v) {
            const auto hit = cloth.first_hit({positions[v], normals[v]}, 0.25F);
            if (hit && facing(cover.positions, hit->triangle).dot(normals[v]) > 0) {
                covered_.push_back(v);
            }
        }
    }

    [[nodiscard]] std::size_t covered() const { return covered_.size(); }

    /// The covered vertices that now have the cloth's right side just behind them, and nothing before them.
    [[nodiscard]] std::vector<Index> showing(std::span<const Vec3> positions, std::span<const Vec3> cover) const {
        const std::vector<Vec3> normals = vertex_normals(*topology_, positions);
        const TriangleTree own(positions, triangles_);
        const TriangleTree cloth(cover, cover_);
        std::vector<Index> found;
        for (const Index v : covered_) {
            const auto behind = cloth.first_hit({positions[v], -normals[v]}, 0.025F);
            const Ray out{positions[v] + 1e-4F * normals[v], normals[v]};
            if (behind && facing(cover, behind->triangle).dot(normals[v]) > 0 && !cloth.first_hit(out) &&
                !own.first_hit(out)) {
                found.push_back(v);
            }
        }
        return found;
    }

private:
    [[nodiscard]] Vec3 facing(const auto& positions, Index triangle) const {
        const auto& [a, b, c] = cover_[triangle];
        return (positions[b] - positions[a]).cross(positions[c] - positions[a]);
    }

    std::shared_ptr<const Topology> topology_;
    std::vector<Triangle> triangles_;
    std::vector<Triangle> cover_;
    std::vector<Index> covered_;
};

}  // namespace toile::testing
