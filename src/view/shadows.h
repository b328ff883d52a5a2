#pragma once

#include "stage.h"

namespace toile::gl {

/// The shadow that surfaces cast on each other in the key light.
class KeyShadow {
public:
    /// Changes the framebuffer.
    void update(const Stage& stage);
    /// Sets the uniforms of surface.vert and surface.frag.
    void apply(const Program& program, int unit) const;

private:
    Program program_{{"position.vert", "depth.frag"}};
    Canvas map_{Canvas::Holds::depth};
    Affine map_from_world_ = Affine::Identity();
    float texel_ = 0;  ///< metres
    Vec2 radius_ = Vec2::Zero();
    int taps_ = 0;
};

/// The shadow on the floor: sharp and dark where something touches it, wide and faint under what is high.
class FloorShadow {
public:
    /// Changes the framebuffer.
    void update(const Stage& stage);
    /// Sets the uniforms of backdrop.frag.
    void apply(const Program& program, int unit, float strength) const;

private:
    void blur(const Canvas& source, Canvas& target, PixelSize size, const Vec2& direction, float texel);

    Program footprint_{{"position.vert", "footprint.frag"}};
    Program blur_{{"screen.vert", "footprint_blur.frag"}};
    Canvas map_{Canvas::Holds::colour};
    Canvas scratch_{Canvas::Holds::colour};
    BareVertices vertices_;
    Mat3 map_from_floor_ = Mat3::Identity();
    bool is_cast_ = false;
};

}  // namespace toile::gl
