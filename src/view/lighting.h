#pragma once

#include "shadows.h"

namespace toile::gl {

/// What lights the surfaces: the scene's lights where the stage has any, and else the studio's lamps.
class Lighting {
public:
    /// Draws the shadow maps. Changes the framebuffer.
    void update(const Stage& stage);
    /// Sets the uniforms of surface.vert and surface.frag, which must have LIGHTS defined if the stage has any.
    void apply(const Program& program, const Stage& stage, int unit) const;

private:
    /// As the uniforms in scene_lights.glsl have them.
    struct Uniforms {
        std::vector<Vec4> places;
        std::vector<Vec4> colours;
        std::vector<Vec4> axes;
        std::vector<Vec4> cones;
        std::vector<Vec4> shadows;
        std::vector<Vec4> tile_columns;
        Vec3 bounce = Vec3::Zero();
        int tiles_across = 1;
        float tile_texel = 0;
    };

    void add_shadows(const Stage& stage);

    KeyShadow key_;
    Programs depths_{{"position.vert", "depth.frag"}};
    Canvas atlas_{Canvas::Holds::depth};
    Uniforms uniforms_;
};

}  // namespace toile::gl
