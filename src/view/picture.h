#pragma once

#include "stage.h"

namespace toile::gl {

/// The buffers in which a picture is put together, before it goes to the caller's framebuffer.
class Picture {
public:
    /// Binds them, with the depth cleared and the colours of the framebuffer `backdrop`.
    /// With `samples` 0 there is no antialiasing.
    void begin(PixelSize size, int samples, GLuint backdrop);
    /// Copies the picture into `target`, with an outline on the selection, and leaves that bound.
    void present(const Stage& stage, const RenderTarget& target);

private:
    /// A depth buffer, with a colour buffer of its own if it has samples.
    struct Buffers {
        Framebuffer framebuffer;
        Object<Kind::renderbuffer> colour;
        Object<Kind::renderbuffer> depth;
        PixelSize size{0, 0};
    };

    void outline(const Stage& stage, const RenderTarget& target);

    Canvas resolved_{Canvas::Holds::colour};
    Buffers plain_;
    Buffers sampled_;
    bool is_sampled_ = false;
    Program outline_{{"screen.vert", "outline.frag"}};
    BareVertices vertices_;
};

}  // namespace toile::gl
