#pragma once

#include <cstddef>

#include "gl.h"
#include "surface_bounds.h"
#include "toile/view/renderer.h"

namespace toile::gl {

/// The locations of the vertex shaders' inputs.
enum class Attribute : GLuint {
    position,
    normal,
    uv,
    first_joints,
    last_joints,
    first_weights,
    last_weights,
    dual_mask,
    colour,
    mesh_vertex
};

/// Makes the bound vertex array read an attribute from `buffer`. One whose buffer is empty reads as 1.
void describe(Attribute attribute, const Buffer& buffer, int count, GLenum type = GL_FLOAT, std::size_t stride = 0,
              std::size_t start = 0);
/// The same for the four attributes in a buffer of Influences.
void describe_influences(const Buffer& influences);
/// Sets what the attributes with no buffer read as. It belongs to the context, so others may have changed it.
void reset_attributes();

/// As the shaders that deform write it.
struct ShadedVertex {
    Vec3 position;
    Vec3 normal;
};

/// The first `count` ShadedVertex of a buffer.
[[nodiscard]] ShadedVertices read_shaded(const Buffer& buffer, std::size_t count);

/// Posed triangles on the card, for the shaders that include posed_vertex.glsl.
class Geometry {
public:
    Geometry() = default;
    Geometry(const Geometry&) = delete;
    Geometry& operator=(const Geometry&) = delete;
    virtual ~Geometry() = default;

    [[nodiscard]] virtual const Extent& extent() const = 0;
    /// What the shaders must be compiled with.
    [[nodiscard]] virtual const char* defines() const { return ""; }

    /// `program` is the one in use. `mirrored` is whether its projection flips the picture.
    void draw_triangles(const Program& program, bool two_sided, bool mirrored = false) const;
    virtual void draw_edges(const Program& program, UploadCounts& uploads) const = 0;

protected:
    virtual void draw(const Program& program) const = 0;
};

}  // namespace toile::gl
