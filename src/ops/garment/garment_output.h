#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toile/io/asset.h"
#include "toile/scene/garment_part.h"

namespace toile {

/// Makes each garment of the frame one mesh, with its seams merged.
void merge_garments(const Scene& scene, std::optional<double> time, Frame& frame);

/// Three points for each triangle: its pieces side by side, in metres, with the grain along y.
[[nodiscard]] std::vector<Vec2> pieces_in_a_row(const SewnGarment& garment);

/// The garment's surfaces in its body's bind pose, bound to that body's skeleton.
[[nodiscard]] std::vector<Surface> skinned_surfaces(const Scene& scene, const Object& garment);

/// The garment's surfaces where they are seen at a time, in the world.
[[nodiscard]] std::vector<Surface> posed_surfaces(const Scene& scene, const Object& garment,
                                                  std::optional<double> time);

}  // namespace toile
