#pragma once

#include <array>
#include <memory>
#include <vector>

#include "toile/scene/garment_part.h"

namespace toile {

/// A button, on the line between two of a garment's vertices.
struct GarmentButton {
    Index from = 0;
    Index to = 0;
    float share = 0;
};

/// All of a garment's appearance that is the same in every pose.
struct GarmentLooks {
    std::shared_ptr<const Topology> topology;  ///< of the whole
    std::vector<Surface> surfaces;             ///< one for each material, with no positions
    std::vector<std::array<Index, 4>> folds;   ///< the ends of a creased edge, and the corners to its left and right
    std::vector<GarmentButton> buttons;
    Surface button_surface;  ///< with no positions
};

/// The garment must have a drape.
[[nodiscard]] std::shared_ptr<const GarmentLooks> looks_of(const Object& garment);

/// The vertices along a span, in its direction.
[[nodiscard]] std::vector<Index> vertices_along(const SewnGarment& garment, const EdgeSpan& span);

/// A picture that multiplies the fabric's colour: lines of stitches, and a zip.
[[nodiscard]] const std::shared_ptr<const Texture>& stitch_texture();

/// Three UVs for each triangle, which lay that picture along the edges of the pieces.
[[nodiscard]] std::vector<Vec2> stitch_uvs(const SewnGarment& garment);

/// Fills in the buttons and their surface.
void add_buttons(const Drape& drape, GarmentLooks& looks);

/// The buttons on a mesh of the garment's, whose normals are given.
[[nodiscard]] Drawable buttons_on(const GarmentLooks& looks, const Drawable& mesh, std::span<const Vec3> normals);

}  // namespace toile
