#pragma once

#include "lighting.h"

namespace toile::gl {

/// Shades surfaces. The depth test must be on.
class SurfacePass {
public:
    enum class Which { all, cloth, all_but_cloth };

    /// Leaves alpha 0 on the selection, and 1 on other surfaces.
    void draw_opaque(const Stage& stage, const Lighting& lighting, Which which = Which::all);
    [[nodiscard]] static bool has_cloth(const Stage& stage);
    /// Blends in what is clear, from the farthest to the nearest, and the edges of the wire view.
    /// It leaves `blend_into_film` or `blend_over` set.
    void draw_clear(const Stage& stage, const Lighting& lighting, bool into_film, UploadCounts& uploads);
    /// The pixels that `draw_clear` may touch.
    [[nodiscard]] static Area clear_area(const Stage& stage);

private:
    void draw(const Stage& stage, const Lighting& lighting, const PosedSurface& surface, bool clear);

    Programs programs_{{"surface.vert", "surface.frag"}};
    Programs edges_{{"position.vert", "edge.frag"}};
    const Program* lit_ = nullptr;  ///< the program that this pass last gave its camera and lamps
    bool has_subdivided_ = false;
};

}  // namespace toile::gl
