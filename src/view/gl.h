#pragma once

#include <GL/glew.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "toile/core/math.h"
#include "toile/view/renderer.h"

/// OpenGL's objects, each freed with its owner.
namespace toile::gl {

/// Loads OpenGL's functions. Throws Error unless a context of version 4.1 or later is current.
void load();

enum class Kind { buffer, texture, vertex_array, framebuffer, renderbuffer };

GLuint create(Kind kind);
void destroy(Kind kind, GLuint name);

template <Kind kind>
class Object {
public:
    Object() : name_(create(kind)) {}
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object() { destroy(kind, name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_;
};

using VertexArray = Object<Kind::vertex_array>;
using Framebuffer = Object<Kind::framebuffer>;
using Texture = Object<Kind::texture>;

class Buffer {
public:
    /// Replaces the contents; with no `data` they are undefined. Returns `bytes`.
    std::size_t store(const void* data, std::size_t bytes, GLenum usage = GL_STATIC_DRAW);
    template <class T>
    std::size_t store(const std::vector<T>& items, GLenum usage = GL_STATIC_DRAW) {
        return store(items.data(), items.size() * sizeof(T), usage);
    }
    /// Replaces the contents by the first `kept` bytes of `earlier`, copied on the card, and then `items`. An empty
    /// `earlier` counts as zeros. Returns the bytes sent.
    template <class T>
    std::size_t store_after(const Buffer* earlier, std::size_t kept, const std::vector<T>& items) {
        return store_after(earlier, kept, std::as_bytes(std::span(items)));
    }
    std::size_t store_after(const Buffer* earlier, std::size_t kept, std::span<const std::byte> added);
    /// Replaces the contents from item `first` on. Returns the bytes sent.
    template <class T>
    std::size_t write(std::size_t first, const std::vector<T>& items) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, name_);
        glBufferSubData(GL_COPY_WRITE_BUFFER, first * sizeof(T), items.size() * sizeof(T), items.data());
        return items.size() * sizeof(T);
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    operator GLuint() const { return name_; }

private:
    Object<Kind::buffer> name_;
    std::size_t bytes_ = 0;
};

/// Shows a buffer to a shader as a `samplerBuffer` of one format.
class BufferView {
public:
    explicit BufferView(GLenum format) : format_(format) {}
    void bind(int unit, const Buffer& buffer) const;

private:
    GLenum format_;
    Texture texture_;
};

/// An array that a shader reads as a `samplerBuffer`.
class TextureBuffer {
public:
    explicit TextureBuffer(GLenum format = GL_RGBA32F) : view_(format) {}

    /// Returns the bytes sent.
    template <class T>
    std::size_t store(const std::vector<T>& texels, GLenum usage = GL_STREAM_DRAW) {
        return buffer.store(texels, usage);
    }
    void bind(int unit) const { view_.bind(unit, buffer); }

    Buffer buffer;

private:
    BufferView view_;
};

/// The longest `samplerBuffer` that the driver takes.
[[nodiscard]] std::size_t most_buffer_texels();
/// Throws Error, naming `what` needs them, if there are more.
void check_buffer_texels(std::size_t texels, std::string_view what);

/// Runs the vertex shader in use on `count` vertices, and keeps what it gives in `target`.
void record_points(const Buffer& target, std::size_t count);
/// Draws all of a buffer of 32-bit indices, from the bound vertex array.
void draw_elements(GLenum mode, const Buffer& indices, int instances = 1);

void bind_texture(int unit, GLuint texture);

/// Copies a picture of the target's size from a framebuffer, and resolves its samples. The scissor test applies.
void copy_picture(GLuint from, const RenderTarget& to);

/// A texture that can be drawn into, with linear filtering. A depth texture compares, as `sampler2DShadow` needs.
class Canvas {
public:
    enum class Holds { colour, depth, one_float, four_floats };

    explicit Canvas(Holds holds);

    /// Binds its framebuffer, with a viewport over all of it. Its contents are lost if the size is new.
    void draw_into(PixelSize size);

    [[nodiscard]] GLuint texture() const { return texture_; }
    [[nodiscard]] GLuint framebuffer() const { return framebuffer_; }

private:
    Holds holds_;
    Texture texture_;
    Framebuffer framebuffer_;
    PixelSize size_{0, 0};
};

/// Throws Error if the bound framebuffer cannot be drawn into, as when the card has no memory for it.
void check_framebuffer(PixelSize size);

struct ProgramFiles {
    std::string_view vertex;
    std::string_view fragment;
    std::string defines;
    std::vector<const char*> feedback;  ///< the vertex shader's outputs to record, interleaved
};

/// It is compiled when first used, so that a view pays only for what it shows.
class Program {
public:
    explicit Program(ProgramFiles files) : files_(std::move(files)) {}
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    /// Throws Error, with the driver's log, if it does not compile.
    void use();
    /// For one that has been used.
    void use_again() const { glUseProgram(name_); }

    // These set a uniform of the program, which must be in use.
    void set(const char* name, int value) const;
    void set(const char* name, float value) const;
    void set(const char* name, const Vec2& value) const;
    void set(const char* name, const Vec3& value) const;
    void set(const char* name, const Vec4& value) const;
    void set(const char* name, std::span<const Vec4> values) const;
    void set(const char* name, const Mat3& value) const;
    void set(const char* name, const Mat4& value) const;
    /// Makes a sampler read from `unit`, and returns that.
    [[nodiscard]] int sampler(const char* name, int unit) const;

private:
    ProgramFiles files_;
    GLuint name_ = 0;
};

/// One pair of shaders, compiled for each set of defines that is asked for.
class Programs {
public:
    explicit Programs(ProgramFiles files) : files_(std::move(files)) {}

    const Program& use(const std::string& defines);

private:
    ProgramFiles files_;
    std::map<std::string, Program> variants_;
};

/// Blends premultiplied colours. The picture's alpha marks the selection: it stays, unless `mark` sets it to 0.
inline void blend_over(bool mark = false) {
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, mark ? GL_ZERO : GL_ONE);
}

/// The same for a film that starts as opaque black: its alpha becomes the share of what is behind that still shows.
inline void blend_into_film() {
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
}

inline void set_enabled(GLenum capability, bool enabled) {
    enabled ? glEnable(capability) : glDisable(capability);
}

/// Draws with a vertex shader that needs nothing but `gl_VertexID`.
class BareVertices {
public:
    void draw_triangles(int first, int count) const;
    /// See `record_points`.
    void record(const Buffer& target, std::size_t count) const;
    /// For screen.vert.
    void cover_viewport() const { draw_triangles(0, 3); }

private:
    VertexArray array_;
};

}  // namespace toile::gl
