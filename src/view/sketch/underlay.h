#pragma once

#include "picture.h"
#include "sketch/painter.h"

namespace toile::gl {

/// All of a picture but its canvases, which are painted over it: its colours, and what must hide or cover them.
struct Underlay {
    [[nodiscard]] Hiding hiding() const;

    Canvas colours{Canvas::Holds::colour};
    Canvas occluders{Canvas::Holds::four_floats};  ///< as in canvas_fragment.glsl
    Canvas rims{Canvas::Holds::colour};
    Canvas veil{Canvas::Holds::colour};
    bool hides = false;  ///< whether it has more than a backdrop
    Canvas unclothed{Canvas::Holds::one_float};
    bool has_unclothed = false;
    std::vector<SmoothSkin> skins;
    float bulge = 0;

    std::optional<Stage> stage;  ///< without its surfaces
    Area outlined;
};

/// Fills an underlay from the buffers in which surfaces were drawn.
class UnderlayMaker {
public:
    static void begin(Underlay& underlay, const Stage& stage, std::span<const Drawable> drawables);
    /// Takes the colours of a framebuffer.
    static void add_colours(Underlay& underlay, GLuint framebuffer);
    /// Takes the depths of a picture that has all that is opaque but for cloth.
    void add_unclothed(Underlay& underlay, const Stage& stage, const Picture& picture);
    /// Takes the depths and the rims of what is opaque, which must be all that the picture has yet.
    void add_occluders(Underlay& underlay, const Stage& stage, const Picture& picture);
    /// Takes the colours and the depths of what is clear, which must be alone in that area of the picture.
    void add_veil(Underlay& underlay, const Stage& stage, const Picture& picture, const Area& area);

private:
    void take_depths(Canvas& into, const Stage& stage, const Picture& picture, const Area& area);

    Programs programs_{{"screen.vert", "occluders.frag"}};
    BareVertices vertices_;
};

}  // namespace toile::gl
