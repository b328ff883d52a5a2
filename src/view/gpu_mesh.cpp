#include "gpu_mesh.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "toile/core/error.h"

namespace toile::gl {
namespace {

std::vector<std::array<Index, 2>> polygon_edges(const Topology& topology) {
    std::vector<std::array<Index, 2>> edges;
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        Index previous = face.back();
        for (const Index vertex : face) {
            edges.push_back({std::min(previous, vertex), std::max(previous, vertex)});
            previous = vertex;
        }
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

/// The values in the order of the split vertices; none if there are none.
template <class T>
std::vector<T> split_values(const ChunkedArray<T>& values, const GpuTopology& topology) {
    std::vector<T> split(values.empty() ? 0 : topology.mesh_vertex.size());
    for (std::size_t v = 0; v < split.size(); ++v) {
        split[v] = values[topology.mesh_vertex[v]];
    }
    return split;
}

}  // namespace

GpuTopology::GpuTopology(std::shared_ptr<const Topology> topology, UploadCounts& uploads)
    : source(std::move(topology)) {
    SplitTopology split = split_seams(*source);
    split.uvs.resize(split.source.size(), Vec2::Zero());
    uploads.vertex_bytes += triangles.store(split.triangles) + uvs.store(split.uvs) + sources.store(split.source);
    mesh_vertex = std::move(split.source);
}

GpuWeights::GpuWeights(std::shared_ptr<const Weights> weights, std::shared_ptr<GpuTopology> split,
                       UploadCounts& uploads)
    : source(std::move(weights)), topology(std::move(split)) {
    TOILE_ASSERT(!source || source->size() == topology->source->vertex_count);
    Weights ordered;
    ordered.reserve(topology->mesh_vertex.size());
    for (const Index vertex : topology->mesh_vertex) {
        ordered.push_back(source ? (*source)[vertex] : Influences{.weights = {1}});
    }
    uploads.vertex_bytes += influences.store(ordered);
}

template <class T>
void GpuMesh::Mirrored<T>::update(const std::vector<T>& items, UploadCounts& uploads) {
    if (items.size() != sent.size()) {
        sent = {};
        buffer.store(nullptr, items.size() * sizeof(T), GL_DYNAMIC_DRAW);
    }
    const auto before = sent.chunks();
    sent.assign(items);
    for (std::size_t c = 0; c < sent.chunks().size(); ++c) {
        if (before.empty() || sent.chunks()[c] != before[c]) {
            uploads.vertex_bytes += buffer.write(c * ChunkedArray<T>::chunk_size, *sent.chunks()[c]);
        }
    }
}

void GpuMesh::set_surface(const Surface& surface, std::shared_ptr<GpuWeights> weights, UploadCounts& uploads) {
    weights_ = std::move(weights);
    const GpuTopology& topology = *weights_->topology;
    TOILE_ASSERT(surface.mesh.positions.size() == topology.source->vertex_count);
    const std::vector<Vec3> points = surface.mesh.positions.to_vector();
    const std::vector<Vec3> normals = bind_normals(surface);
    std::vector<ShadedVertex> vertices;
    vertices.reserve(topology.mesh_vertex.size());
    for (const Index vertex : topology.mesh_vertex) {
        vertices.push_back({points[vertex], normals[vertex]});
    }

    // Normals change beyond the chunks whose positions did, so it is the finished vertices that are compared.
    bound_.update(vertices, uploads);
    mask_.update(split_values(surface.dual_mask, topology), uploads);
    colours_.update(split_values(surface.colours, topology), uploads);
    if (posed_.bytes() != bound_.buffer.bytes()) {
        posed_.store(nullptr, bound_.buffer.bytes(), GL_DYNAMIC_COPY);
    }
    describe_array(bound_array_, bound_.buffer);
    describe_array(posed_array_, posed_);
    bounds_ = SurfaceBounds(points, weights_->source.get());
    posing_.reset();
}

void GpuMesh::describe_array(const VertexArray& array, const Buffer& vertices) const {
    glBindVertexArray(array);
    describe(Attribute::position, vertices, 3, GL_FLOAT, sizeof(ShadedVertex));
    describe(Attribute::normal, vertices, 3, GL_FLOAT, sizeof(ShadedVertex), sizeof(Vec3));
    describe(Attribute::uv, weights_->topology->uvs, 2);
    describe(Attribute::mesh_vertex, weights_->topology->sources, 1, GL_UNSIGNED_INT);
    describe(Attribute::dual_mask, mask_.buffer, 1);
    describe(Attribute::colour, colours_.buffer, 4);
    describe_influences(weights_->influences);
}

void GpuMesh::pose(Posing posing, Skinner& skinner, UploadCounts& uploads) {
    if (posing_ == posing) {
        return;
    }
    extent_ = bounds_.posed(posing.matrices(), posing.duals ? *posing.duals : std::span<const DualJoint>(),
                            posing.morph_reach(), Affine(posing.world_from_model));
    skinner.load(posing, bounds_.first_joint(), bounds_.end_joint(), uploads);
    glBindVertexArray(bound_array_);
    reset_attributes();
    record_points(posed_, bound_.sent.size());
    posing_ = std::move(posing);
}

void GpuMesh::draw(const Program& /*program*/) const {
    glBindVertexArray(posed_array_);
    draw_elements(GL_TRIANGLES, weights_->topology->triangles);
}

void GpuMesh::draw_edges(const Program& /*program*/, UploadCounts& uploads) const {
    GpuTopology& topology = *weights_->topology;
    if (topology.edges.bytes() == 0) {
        uploads.vertex_bytes += topology.edges.store(polygon_edges(*topology.source));
    }
    glBindVertexArray(posed_array_);
    draw_elements(GL_LINES, topology.edges);
}

ShadedVertices GpuMesh::read_vertices() const {
    return read_shaded(posed_, vertex_count());
}

std::size_t GpuMesh::bytes() const {
    return bound_.buffer.bytes() + mask_.buffer.bytes() + colours_.buffer.bytes() + posed_.bytes();
}

}  // namespace toile::gl
