#pragma once

#include "stage.h"

namespace toile::gl {

/// A texture that a framebuffer draws into. With samples it is a GL_TEXTURE_2D_MULTISAMPLE.
struct Attachment {
    GLuint texture = 0;
    int samples = 0;

    void bind(int unit) const;
    /// Gives it room for a picture. Its contents are lost.
    void allocate(GLenum format, PixelSize size) const;
};

/// Turns the scissor test on for the whole pixels around an area of the target.
void draw_only_in(const Area& area, const RenderTarget& target);

/// Copies an area of whole pixels between two pictures of one size, and resolves its samples.
void copy_area(GLuint from, GLuint to, const Area& area, PixelSize size);

/// The buffers in which a picture is put together, before it goes to the caller's framebuffer.
class Picture {
public:
    /// Binds them, with the depth cleared and the colours of the framebuffer `backdrop`. With `samples` 0 there is no
    /// antialiasing.
    void begin(PixelSize size, int samples, GLuint backdrop);
    /// Binds them again.
    void resume() const;
    /// Brings `resolved` up to date.
    void resolve() const;

    [[nodiscard]] GLuint framebuffer() const { return buffers().framebuffer; }
    [[nodiscard]] Attachment colour() const;
    [[nodiscard]] Attachment depth() const { return {buffers().depth, samples_}; }
    [[nodiscard]] const Canvas& resolved() const { return resolved_; }

private:
    /// A depth buffer, with a colour buffer of its own if it has samples.
    struct Buffers {
        Framebuffer framebuffer;
        Texture colour;
        Texture depth;
        PixelSize size{0, 0};
    };

    [[nodiscard]] const Buffers& buffers() const { return samples_ > 0 ? sampled_ : plain_; }

    Canvas resolved_{Canvas::Holds::colour};
    Buffers plain_;
    Buffers sampled_;
    int samples_ = 0;
};

/// The line around the selection.
class Outline {
public:
    /// The pixels in which it may appear.
    [[nodiscard]] static Area area_in(const Stage& stage);

    /// Copies a picture into `target`, with the line in that area, and leaves the target bound.
    void present(const Canvas& picture, const Stage& stage, const Area& area, const RenderTarget& target);

private:
    Program program_{{"screen.vert", "outline.frag"}};
    BareVertices vertices_;
};

}  // namespace toile::gl
