#pragma once

#include "stage.h"

namespace toile::gl {

/// The surfaces that are worth a place in a light's shadow map, and the box around them.
[[nodiscard]] std::pair<std::vector<PosedSurface>, Box> near_casters(const Stage& stage);

/// Draws those of them that cast shadows.
void draw_casters(const Stage& stage, std::span<const PosedSurface> surfaces, Programs& programs,
                  const Mat4& clip_from_world);

/// The shadow that surfaces cast on each other in the key light.
class KeyShadow {
public:
    /// Changes the framebuffer.
    void update(const Stage& stage);
    /// Sets the uniforms of surface.vert and surface.frag.
    void apply(const Program& program, int unit) const;

private:
    Programs programs_{{"position.vert", "depth.frag"}};
    Canvas map_{Canvas::Holds::depth};
    Affine map_from_world_ = Affine::Identity();
    float blur_ = 0;   ///< in texels
    float texel_ = 0;  ///< metres
    Vec2 radius_ = Vec2::Zero();
    int taps_ = 0;
};

/// The shadow on the floor: sharp and dark where something touches it, wide and faint under what is high.
class FloorShadow {
public:
    /// Changes the framebuffer.
    void update(const Stage& stage);
    /// Darkens the backdrop. Blending must be on, for premultiplied colours.
    void draw(const Stage& stage);

private:
    void blur(const Canvas& source, Canvas& target, PixelSize size, const Vec2& direction, float texel);

    Programs footprint_{{"position.vert", "footprint.frag"}};
    Program blur_{{"screen.vert", "footprint_blur.frag"}};
    Program floor_{{"floor_shadow.vert", "floor_shadow.frag"}};
    Canvas map_{Canvas::Holds::colour};
    Canvas scratch_{Canvas::Holds::colour};
    BareVertices vertices_;
    Affine world_from_map_ = Affine::Identity();
    bool is_cast_ = false;
};

}  // namespace toile::gl
