#pragma once

#include <memory>
#include <vector>

#include "gl.h"
#include "toile/scene/frame.h"
#include "toile/view/renderer.h"

namespace toile::gl {

/// The triangles, edges and UVs of a topology. Every shape of a template shares one.
struct GpuTopology {
    GpuTopology(std::shared_ptr<const Topology> topology, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return triangles.bytes() + edges.bytes() + uvs.bytes(); }

    std::shared_ptr<const Topology> source;
    std::vector<Index> mesh_vertex;  ///< of each vertex on the card, where seams are split
    Buffer triangles;
    Buffer edges;  ///< empty until they are drawn
    Buffer uvs;
};

/// Weights in the order of a topology's split vertices. With no `source`, each vertex follows joint 0.
struct GpuWeights {
    GpuWeights(std::shared_ptr<const Weights> weights, std::shared_ptr<GpuTopology> split, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return influences.bytes(); }

    std::shared_ptr<const Weights> source;
    std::shared_ptr<GpuTopology> topology;
    Buffer influences;
};

/// Runs skin.vert, and holds the palette that it reads.
class Skinner {
public:
    /// Sends the drawable's matrices unless they are the ones on the card, and makes the shader ready to run.
    void load(const Drawable& drawable, UploadCounts& uploads);
    /// Of the drawable that was loaded last.
    [[nodiscard]] const std::vector<Affine>& world_from_bind() const { return world_from_bind_; }

private:
    Program program_{{"skin.vert", "depth.frag", {}, {"world_position", "world_normal"}}};
    TextureBuffer rows_;
    std::shared_ptr<const std::vector<Affine>> palette_;
    Affine world_from_model_ = Affine::Identity();
    std::vector<Affine> world_from_bind_;
};

/// One shape on the card: as it is bound, and as the vertex shader last posed it.
class GpuMesh {
public:
    explicit GpuMesh(std::shared_ptr<GpuWeights> weights);

    /// Sends the chunks of vertices that differ from those on the card.
    void set_shape(const ChunkedArray<Vec3>& positions, UploadCounts& uploads);
    /// Skins the shape, unless it already stands so.
    void pose(const Drawable& drawable, Skinner& skinner, UploadCounts& uploads);

    void draw_triangles(bool two_sided) const;
    /// The polygons' edges, without the diagonals of their triangles.
    void draw_edges(UploadCounts& uploads) const;
    /// Of the mesh's own vertices, in the world.
    [[nodiscard]] std::vector<Vec3> read_positions() const;

    [[nodiscard]] const std::shared_ptr<GpuWeights>& weights() const { return weights_; }
    /// Holds every posed vertex, and somewhat more.
    [[nodiscard]] const Box& bounds() const { return bounds_; }
    [[nodiscard]] std::size_t bytes() const { return bound_.bytes() + posed_.bytes(); }

private:
    struct Vertex {
        Vec3 position;
        Vec3 normal;
    };

    void describe(const VertexArray& array, const Buffer& vertices) const;

    std::shared_ptr<GpuWeights> weights_;
    ChunkedArray<Vertex> sent_;
    std::vector<Box> joint_boxes_;  ///< around what each joint moves, in the bind pose
    Buffer bound_;
    Buffer posed_;
    VertexArray bound_array_;
    VertexArray posed_array_;

    bool is_posed_ = false;
    std::shared_ptr<const std::vector<Affine>> palette_;
    Affine world_from_model_ = Affine::Identity();
    bool mirrored_ = false;
    Box bounds_;
};

/// The box around `box` after a transform.
[[nodiscard]] Box transformed(const Box& box, const Affine& transform);

}  // namespace toile::gl
