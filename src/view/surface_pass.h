#pragma once

#include "shadows.h"

namespace toile::gl {

/// Shades surfaces. The depth test must be on.
class SurfacePass {
public:
    /// Leaves alpha 0 on the selection, and 1 on other surfaces.
    void draw_opaque(const Stage& stage, const KeyShadow& shadow);
    /// Blends in what is clear, from the farthest to the nearest, and the edges of the wire view.
    void draw_clear(const Stage& stage, const KeyShadow& shadow, UploadCounts& uploads);

private:
    void draw(const Stage& stage, const KeyShadow& shadow, std::span<const PosedSurface> surfaces);

    Program painted_{{"surface.vert", "surface.frag"}};
    Program weights_{{"surface.vert", "surface.frag", "#define WEIGHTS"}};
    Program edges_{{"position.vert", "edge.frag"}};
};

}  // namespace toile::gl
