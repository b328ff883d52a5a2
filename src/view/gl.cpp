#include "gl.h"

#include <fmt/format.h>

#include <array>
#include <string>

#include "shader_source.h"
#include "toile/core/error.h"

namespace toile::gl {
namespace {

/// GLSL has no `#include` of its own.
std::string with_includes(std::string_view file) {
    constexpr std::string_view directive = "#include \"";
    std::string text(shader_source(file));
    for (std::size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
        const std::size_t name = at + directive.size();
        const std::size_t end = text.find('"', name);
        text.replace(at, end + 1 - at, shader_source(text.substr(name, end - name)));
    }
    return text;
}

void attach(GLuint program, GLenum stage, std::string_view file, std::string_view defines) {
    const std::string text = fmt::format("#version 410 core\n{}\n#line 1\n{}", defines, with_includes(file));
    const char* start = text.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &start, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // it lives on with the program

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        std::array<char, 512> log{};
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        throw Error(fmt::format("the graphics driver refuses the shader: {}", log.data()), std::string(file));
    }
}

}  // namespace

void load() {
    GLint major = 0;
    GLint minor = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    if (std::pair(major, minor) < std::pair(4, 1)) {
        throw Error(
            fmt::format("drawing needs OpenGL 4.1, and the graphics driver offers {}.{}: update it, or set "
                        "LIBGL_ALWAYS_SOFTWARE=1 to draw without it",
                        major, minor));
    }
    static const GLenum status = [] {
        glewExperimental = GL_TRUE;
        return glewInit();
    }();
    // Under EGL and Wayland GLEW misses GLX, but only after it has loaded every function.
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
        throw Error(
            fmt::format("OpenGL cannot be loaded: {}", reinterpret_cast<const char*>(glewGetErrorString(status))));
    }
}

GLuint create(Kind kind) {
    const std::array generators{glGenBuffers, &glGenTextures, glGenVertexArrays, glGenFramebuffers, glGenRenderbuffers};
    GLuint name = 0;
    generators[static_cast<int>(kind)](1, &name);
    return name;
}

void destroy(Kind kind, GLuint name) {
    const std::array deleters{glDeleteBuffers, &glDeleteTextures, glDeleteVertexArrays, glDeleteFramebuffers,
                              glDeleteRenderbuffers};
    deleters[static_cast<int>(kind)](1, &name);
}

std::size_t Buffer::store(const void* data, std::size_t bytes, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name_);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), data, usage);
    return bytes_ = bytes;
}

std::size_t Buffer::store_after(const Buffer* earlier, std::size_t kept, std::span<const std::byte> added) {
    if (kept == 0) {
        return store(added.data(), added.size());
    }
    if (earlier->bytes() == 0) {
        std::vector<std::byte> all(kept);
        all.insert(all.end(), added.begin(), added.end());
        return store(all);
    }
    store(nullptr, kept + added.size());
    glBindBuffer(GL_COPY_READ_BUFFER, *earlier);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(kept));
    glBufferSubData(GL_COPY_WRITE_BUFFER, kept, added.size(), added.data());
    return added.size();
}

void BufferView::bind(int unit, const Buffer& buffer) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, format_, buffer.bytes() > 0 ? GLuint{buffer} : 0);
}

std::size_t most_buffer_texels() {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    return most;
}

void check_buffer_texels(std::size_t texels, std::string_view what) {
    if (texels > most_buffer_texels()) {
        throw Error(fmt::format("{} are too large for the graphics driver: they need {} texels, and it takes {}", what,
                                texels, most_buffer_texels()));
    }
}

void record_points(const Buffer& target, std::size_t count) {
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, target);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
}

void draw_elements(GLenum mode, const Buffer& indices, int instances) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glDrawElementsInstanced(mode, static_cast<GLsizei>(indices.bytes() / sizeof(GLuint)), GL_UNSIGNED_INT, nullptr,
                            instances);
}

void bind_texture(int unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

void copy_picture(GLuint from, const RenderTarget& to) {
    const auto [width, height] = to.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to.framebuffer);
    glBlitFramebuffer(0, 0, width, height, to.left, to.bottom, to.left + width, to.bottom + height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

Canvas::Canvas(Holds holds) : holds_(holds) {
    bind_texture(0, texture_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (holds == Holds::depth) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
    draw_into({1, 1});
}

void Canvas::draw_into(PixelSize size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size.width, size.height);
    if (size.width == size_.width && size.height == size_.height) {
        return;
    }
    const bool depth = holds_ == Holds::depth;
    constexpr std::array formats{GL_RGBA8, GL_DEPTH_COMPONENT32F, GL_R32F, GL_RGBA32F};
    bind_texture(0, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, formats[static_cast<int>(holds_)], size.width, size.height, 0,
                 depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    bind_texture(0, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, texture_, 0);
    if (depth) {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    size_ = {0, 0};
    check_framebuffer(size);
    size_ = size;
}

void check_framebuffer(PixelSize size) {
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw Error(fmt::format("the graphics driver has no room for a picture of {}x{}", size.width, size.height));
    }
}

Program::~Program() {
    glDeleteProgram(name_);
}

void Program::use() {
    if (name_ == 0) {
        name_ = glCreateProgram();
        attach(name_, GL_VERTEX_SHADER, files_.vertex, files_.defines);
        attach(name_, GL_FRAGMENT_SHADER, files_.fragment, files_.defines);
        glTransformFeedbackVaryings(name_, static_cast<GLsizei>(files_.feedback.size()), files_.feedback.data(),
                                    GL_INTERLEAVED_ATTRIBS);
        glLinkProgram(name_);
        GLint linked = GL_FALSE;
        glGetProgramiv(name_, GL_LINK_STATUS, &linked);
        if (linked == GL_FALSE) {
            std::array<char, 512> log{};
            glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
            throw Error(fmt::format("the graphics driver cannot link the shader: {}", log.data()),
                        std::string(files_.vertex));
        }
    }
    glUseProgram(name_);
}

void Program::set(const char* name, int value) const {
    glUniform1i(glGetUniformLocation(name_, name), value);
}

void Program::set(const char* name, float value) const {
    glUniform1f(glGetUniformLocation(name_, name), value);
}

void Program::set(const char* name, const Vec2& value) const {
    glUniform2fv(glGetUniformLocation(name_, name), 1, value.data());
}

void Program::set(const char* name, const Vec3& value) const {
    glUniform3fv(glGetUniformLocation(name_, name), 1, value.data());
}

void Program::set(const char* name, const Vec4& value) const {
    glUniform4fv(glGetUniformLocation(name_, name), 1, value.data());
}

void Program::set(const char* name, std::span<const Vec4> values) const {
    if (!values.empty()) {
        glUniform4fv(glGetUniformLocation(name_, name), static_cast<GLsizei>(values.size()), values[0].data());
    }
}

void Program::set(const char* name, const Mat3& value) const {
    glUniformMatrix3fv(glGetUniformLocation(name_, name), 1, GL_FALSE, value.data());
}

void Program::set(const char* name, const Mat4& value) const {
    glUniformMatrix4fv(glGetUniformLocation(name_, name), 1, GL_FALSE, value.data());
}

int Program::sampler(const char* name, int unit) const {
    set(name, unit);
    return unit;
}

const Program& Programs::use(const std::string& defines) {
    auto variant = variants_.find(defines);
    if (variant == variants_.end()) {
        ProgramFiles files = files_;
        files.defines = defines;
        variant = variants_.try_emplace(defines, std::move(files)).first;
    }
    variant->second.use();
    return variant->second;
}

void BareVertices::record(const Buffer& target, std::size_t count) const {
    glBindVertexArray(array_);
    record_points(target, count);
}

void BareVertices::draw_triangles(int first, int count) const {
    glBindVertexArray(array_);
    glDrawArrays(GL_TRIANGLES, first, count);
}

}  // namespace toile::gl
