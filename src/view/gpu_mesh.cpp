#include "gpu_mesh.h"

#include <algorithm>
#include <cstddef>

#include "toile/core/error.h"

namespace toile::gl {
namespace {

/// The locations in skin.vert and surface.vert.
enum Attribute : GLuint { position, normal, uv, first_joints, last_joints, first_weights, last_weights };

const void* offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets so
}

void float_attribute(Attribute attribute, int count, std::size_t stride, std::size_t start) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribPointer(attribute, count, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride), offset(start));
}

void joint_attribute(Attribute attribute, std::size_t start) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribIPointer(attribute, 4, GL_UNSIGNED_SHORT, sizeof(Influences), offset(start));
}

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

std::vector<Box> boxes_by_joint(std::span<const Vec3> positions, const Weights* weights) {
    if (weights == nullptr) {
        return {bounds(positions)};
    }
    std::vector<Box> boxes;
    for (std::size_t v = 0; v < positions.size(); ++v) {
        const Influences& influences = (*weights)[v];
        for (int k = 0; k < max_influences && influences.weights[k] > 0; ++k) {
            if (influences.joints[k] >= boxes.size()) {
                boxes.resize(influences.joints[k] + 1);
            }
            boxes[influences.joints[k]].extend(positions[v]);
        }
    }
    return boxes;
}

std::shared_ptr<const std::vector<Affine>> palette_of(const Drawable& drawable) {
    return drawable.surface.weights ? drawable.deformation.palette : nullptr;
}

}  // namespace

Box transformed(const Box& box, const Affine& transform) {
    if (box.isEmpty()) {
        return box;
    }
    const Vec3 centre = transform * box.center();
    const Vec3 reach = transform.linear().cwiseAbs() * box.sizes() / 2;
    return {centre - reach, centre + reach};
}

GpuTopology::GpuTopology(std::shared_ptr<const Topology> topology, UploadCounts& uploads)
    : source(std::move(topology)) {
    SplitTopology split = split_seams(*source);
    split.uvs.resize(split.source.size(), Vec2::Zero());
    uploads.vertex_bytes += triangles.store(split.triangles) + uvs.store(split.uvs);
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

void Skinner::load(const Drawable& drawable, UploadCounts& uploads) {
    const auto palette = palette_of(drawable);
    if (world_from_bind_.empty() || palette != palette_ ||
        drawable.world_from_model.matrix() != world_from_model_.matrix()) {
        palette_ = palette;
        world_from_model_ = drawable.world_from_model;
        world_from_bind_ = palette ? *palette : std::vector{Affine::Identity()};
        std::vector<Vec4> rows;
        rows.reserve(3 * world_from_bind_.size());
        for (Affine& joint : world_from_bind_) {
            joint = world_from_model_ * joint;
            for (int row = 0; row < 3; ++row) {
                rows.emplace_back(joint.matrix().row(row));
            }
        }
        uploads.palette_bytes += rows_.store(rows);
    }
    program_.use();
    rows_.bind(0);
}

GpuMesh::GpuMesh(std::shared_ptr<GpuWeights> weights) : weights_(std::move(weights)) {
    const std::size_t bytes = weights_->topology->mesh_vertex.size() * sizeof(Vertex);
    bound_.store(nullptr, bytes, GL_DYNAMIC_DRAW);
    posed_.store(nullptr, bytes, GL_DYNAMIC_COPY);
    describe(bound_array_, bound_);
    describe(posed_array_, posed_);
}

void GpuMesh::describe(const VertexArray& array, const Buffer& vertices) const {
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    float_attribute(position, 3, sizeof(Vertex), 0);
    float_attribute(normal, 3, sizeof(Vertex), sizeof(Vec3));
    glBindBuffer(GL_ARRAY_BUFFER, weights_->topology->uvs);
    float_attribute(uv, 2, sizeof(Vec2), 0);
    glBindBuffer(GL_ARRAY_BUFFER, weights_->influences);
    joint_attribute(first_joints, 0);
    joint_attribute(last_joints, 4 * sizeof(std::uint16_t));
    float_attribute(first_weights, 4, sizeof(Influences), offsetof(Influences, weights));
    float_attribute(last_weights, 4, sizeof(Influences), offsetof(Influences, weights) + 4 * sizeof(float));
}

void GpuMesh::set_shape(const ChunkedArray<Vec3>& positions, UploadCounts& uploads) {
    const GpuTopology& topology = *weights_->topology;
    TOILE_ASSERT(positions.size() == topology.source->vertex_count);
    const std::vector<Vec3> points = positions.to_vector();
    const std::vector<Vec3> normals = vertex_normals(*topology.source, points);
    std::vector<Vertex> vertices;
    vertices.reserve(topology.mesh_vertex.size());
    for (const Index vertex : topology.mesh_vertex) {
        vertices.push_back({points[vertex], normals[vertex]});
    }

    // Normals change beyond the chunks whose positions did, so it is the finished vertices that are compared.
    const auto before = sent_.chunks();
    sent_.assign(vertices);
    glBindBuffer(GL_COPY_WRITE_BUFFER, bound_);
    for (std::size_t c = 0; c < sent_.chunks().size(); ++c) {
        const auto& chunk = sent_.chunks()[c];
        if (before.empty() || chunk != before[c]) {
            const std::size_t bytes = chunk->size() * sizeof(Vertex);
            glBufferSubData(GL_COPY_WRITE_BUFFER, c * ChunkedArray<Vertex>::chunk_size * sizeof(Vertex), bytes,
                            chunk->data());
            uploads.vertex_bytes += bytes;
        }
    }
    joint_boxes_ = boxes_by_joint(points, weights_->source.get());
    is_posed_ = false;
}

void GpuMesh::pose(const Drawable& drawable, Skinner& skinner, UploadCounts& uploads) {
    if (is_posed_ && palette_ == palette_of(drawable) &&
        world_from_model_.matrix() == drawable.world_from_model.matrix()) {
        return;
    }
    skinner.load(drawable, uploads);
    const std::vector<Affine>& world_from_bind = skinner.world_from_bind();
    TOILE_ASSERT(joint_boxes_.size() <= world_from_bind.size());

    glBindVertexArray(bound_array_);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, posed_);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(sent_.size()));
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);

    // A skinned vertex is a mean of points, each in its joint's box, so it lies within the box around those.
    bounds_.setEmpty();
    for (std::size_t j = 0; j < joint_boxes_.size(); ++j) {
        bounds_.extend(transformed(joint_boxes_[j], world_from_bind[j]));
    }
    mirrored_ = world_from_bind[joint_boxes_.size() - 1].linear().determinant() < 0;
    palette_ = palette_of(drawable);
    world_from_model_ = drawable.world_from_model;
    is_posed_ = true;
}

void GpuMesh::draw_triangles(bool two_sided) const {
    const Buffer& triangles = weights_->topology->triangles;
    set_enabled(GL_CULL_FACE, !two_sided);
    glFrontFace(mirrored_ ? GL_CW : GL_CCW);
    glBindVertexArray(posed_array_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(triangles.bytes() / sizeof(Index)), GL_UNSIGNED_INT, nullptr);
    glFrontFace(GL_CCW);
    glDisable(GL_CULL_FACE);
}

void GpuMesh::draw_edges(UploadCounts& uploads) const {
    GpuTopology& topology = *weights_->topology;
    if (topology.edges.bytes() == 0) {
        uploads.vertex_bytes += topology.edges.store(polygon_edges(*topology.source));
    }
    glBindVertexArray(posed_array_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, topology.edges);
    glDrawElements(GL_LINES, static_cast<GLsizei>(topology.edges.bytes() / sizeof(Index)), GL_UNSIGNED_INT, nullptr);
}

std::vector<Vec3> GpuMesh::read_positions() const {
    std::vector<Vertex> vertices(weights_->topology->source->vertex_count);
    glBindBuffer(GL_COPY_READ_BUFFER, posed_);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, vertices.size() * sizeof(Vertex), vertices.data());
    std::vector<Vec3> positions(vertices.size());
    std::ranges::transform(vertices, positions.begin(), &Vertex::position);
    return positions;
}

}  // namespace toile::gl
