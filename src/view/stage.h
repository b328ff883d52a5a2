#pragma once

#include <span>

#include "surface_cache.h"

namespace toile::gl {

/// Unit vectors towards the lamps. They go round with the camera, so every side of a body is lit alike.
struct Lamps {
    Vec3 key;
    Vec3 fill;
    Vec3 rim;
};

/// What every pass of one picture works from.
struct Stage {
    Stage(std::vector<PosedSurface> posed, const Camera& seen_by, const ViewSettings& shown_as, PixelSize pixels);

    [[nodiscard]] bool is_selected(const PosedSurface& surface) const;
    [[nodiscard]] bool is_draft() const { return settings.quality == Quality::draft; }
    [[nodiscard]] Mat4 clip_from_world() const { return projection * view_from_world.matrix(); }

    std::vector<PosedSurface> surfaces;
    const Camera& camera;
    const ViewSettings& settings;
    PixelSize size;
    Box bounds;       ///< of the surfaces
    float scale = 1;  ///< of what is shown: 1 for people, and for whatever is about as large
    Affine world_from_view;
    Affine view_from_world;
    Mat4 projection;
    Lamps lamps;
};

}  // namespace toile::gl
