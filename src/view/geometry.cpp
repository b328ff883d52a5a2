#include "geometry.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace toile::gl {

void describe(Attribute attribute, const Buffer& buffer, int count, GLenum type, std::size_t stride,
              std::size_t start) {
    const auto location = static_cast<GLuint>(attribute);
    if (buffer.bytes() == 0) {
        glDisableVertexAttribArray(location);
        return;
    }
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableVertexAttribArray(location);
    const auto* offset = reinterpret_cast<const void*>(start);  // NOLINT(performance-no-int-to-ptr): as OpenGL has it
    if (type == GL_FLOAT) {
        glVertexAttribPointer(location, count, type, GL_FALSE, static_cast<GLsizei>(stride), offset);
    } else {
        glVertexAttribIPointer(location, count, type, static_cast<GLsizei>(stride), offset);
    }
}

void describe_influences(const Buffer& influences) {
    constexpr std::size_t stride = sizeof(Influences);
    constexpr std::size_t weights = offsetof(Influences, weights);
    describe(Attribute::first_joints, influences, 4, GL_UNSIGNED_SHORT, stride, 0);
    describe(Attribute::last_joints, influences, 4, GL_UNSIGNED_SHORT, stride, 4 * sizeof(std::uint16_t));
    describe(Attribute::first_weights, influences, 4, GL_FLOAT, stride, weights);
    describe(Attribute::last_weights, influences, 4, GL_FLOAT, stride, weights + 4 * sizeof(float));
}

void reset_attributes() {
    for (const Attribute attribute : {Attribute::dual_mask, Attribute::colour}) {
        glVertexAttrib4f(static_cast<GLuint>(attribute), 1, 1, 1, 1);
    }
}

ShadedVertices read_shaded(const Buffer& buffer, std::size_t count) {
    std::vector<ShadedVertex> vertices(count);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, count * sizeof(ShadedVertex), vertices.data());
    ShadedVertices shaded{std::vector<Vec3>(count), std::vector<Vec3>(count)};
    std::ranges::transform(vertices, shaded.positions.begin(), &ShadedVertex::position);
    std::ranges::transform(vertices, shaded.normals.begin(), &ShadedVertex::normal);
    return shaded;
}

void Geometry::draw_triangles(const Program& program, bool two_sided, bool mirrored) const {
    set_enabled(GL_CULL_FACE, !two_sided && extent().winding != Winding::mixed);
    glFrontFace((extent().winding == Winding::mirrored) != mirrored ? GL_CW : GL_CCW);
    reset_attributes();
    draw(program);
    glFrontFace(GL_CCW);
    glDisable(GL_CULL_FACE);
}

}  // namespace toile::gl
