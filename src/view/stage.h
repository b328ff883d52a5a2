#pragma once

#include <span>

#include "surface_cache.h"
#include "toile/core/light.h"

namespace toile::gl {

/// Pixels of a picture, from its top left corner.
using Area = Eigen::AlignedBox2f;

/// Subdivision lifts a rounded skin off the faces that cloth and strokes rest on, and it would show through. Metres.
inline constexpr float subdivision_bulge = 0.004F;

/// Unit vectors towards the lamps. They go round with the camera, so every side of a body is lit alike.
struct Lamps {
    Vec3 key;
    Vec3 fill;
    Vec3 rim;
};

/// What every pass of one picture works from.
struct Stage {
    /// Depths are true around the surfaces, and within `also`.
    Stage(std::vector<PosedSurface> posed, const Box& also, Camera seen_by, ViewSettings shown_as, PixelSize pixels,
          std::vector<PlacedLight> lit_by);

    /// A floor takes shadows and casts none, and has no say in how large the subject is.
    [[nodiscard]] static bool is_floor(const PosedSurface& surface);
    /// About how many lux a light gives the subject, wherever it points.
    [[nodiscard]] float illuminance_of(const PlacedLight& placed) const;
    [[nodiscard]] bool is_selected(const PosedSurface& surface) const;
    [[nodiscard]] bool is_draft() const { return settings.quality == Quality::draft; }
    [[nodiscard]] Mat4 clip_from_world() const { return projection * view_from_world.matrix(); }
    /// The whole pixels in which a box of the world may appear, with a margin.
    [[nodiscard]] Area area_of(const Box& box, float margin) const;
    [[nodiscard]] Area whole_area() const { return {Vec2::Zero(), Vec2(size.width, size.height)}; }

    std::vector<PosedSurface> surfaces;
    Camera camera;
    ViewSettings settings;
    PixelSize size;
    Box bounds;       ///< of the surfaces
    Box subject;      ///< the same without any floor, unless that is all
    float scale = 1;  ///< of what is shown: 1 for people, and for whatever is about as large
    Affine world_from_view;
    Affine view_from_world;
    Mat4 projection;
    Lamps lamps;
    std::vector<PlacedLight> lights;  ///< that take the place of the lamps; the strongest first
};

}  // namespace toile::gl
