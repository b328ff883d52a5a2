#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry.h"
#include "skinner.h"

namespace toile::gl {

/// The triangles, edges and UVs of a topology. Every shape of a template shares one.
struct GpuTopology {
    GpuTopology(std::shared_ptr<const Topology> topology, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const {
        return triangles.bytes() + edges.bytes() + uvs.bytes() + sources.bytes();
    }

    std::shared_ptr<const Topology> source;
    std::vector<Index> mesh_vertex;  ///< of each vertex on the card, where seams are split
    Buffer triangles;
    Buffer edges;  ///< empty until they are drawn
    Buffer uvs;
    Buffer sources;  ///< `mesh_vertex`
};

/// Weights in the order of a topology's split vertices. With no `source`, each vertex follows joint 0.
struct GpuWeights {
    GpuWeights(std::shared_ptr<const Weights> weights, std::shared_ptr<GpuTopology> split, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return influences.bytes(); }

    std::shared_ptr<const Weights> source;
    std::shared_ptr<GpuTopology> topology;
    Buffer influences;
};

/// One surface on the card: as it is bound, and as the vertex shader last posed it.
class GpuMesh final : public Geometry {
public:
    /// Sends the chunks of the surface's vertices, mask and colours that differ from those on the card.
    void set_surface(const Surface& surface, std::shared_ptr<GpuWeights> weights, UploadCounts& uploads);
    /// Deforms the surface, unless it already stands so.
    void pose(Posing posing, Skinner& skinner, UploadCounts& uploads);

    [[nodiscard]] const Extent& extent() const override { return extent_; }
    /// The polygons' edges, without the diagonals of their triangles.
    void draw_edges(const Program& program, UploadCounts& uploads) const override;
    /// Without the copies at its seams.
    [[nodiscard]] Index vertex_count() const { return weights_->topology->source->vertex_count; }
    /// Of the mesh's own vertices, in the world.
    [[nodiscard]] ShadedVertices read_vertices() const;
    [[nodiscard]] std::size_t bytes() const;

private:
    /// An array on the card, and a copy that tells which of its chunks are out of date.
    template <class T>
    struct Mirrored {
        void update(const std::vector<T>& items, UploadCounts& uploads);

        ChunkedArray<T> sent;
        Buffer buffer;
    };

    void draw(const Program& program) const override;
    void describe_array(const VertexArray& array, const Buffer& vertices) const;

    std::shared_ptr<GpuWeights> weights_;
    Mirrored<ShadedVertex> bound_;
    Mirrored<float> mask_;
    Mirrored<Vec4> colours_;
    SurfaceBounds bounds_;
    Buffer posed_;
    VertexArray bound_array_;
    VertexArray posed_array_;
    std::optional<Posing> posing_;
    Extent extent_;
};

}  // namespace toile::gl
