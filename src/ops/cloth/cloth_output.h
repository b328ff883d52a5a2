#pragma once

#include <map>
#include <optional>
#include <string>

#include "toile/io/asset.h"
#include "toile/ops/operation.h"

namespace toile {

/// Gives each cloth, and each garment that is one mesh, its flat shape, in metres, for its UVs.
void lay_cloth_flat(const Scene& scene, Frame& frame);

/// A cloth or a garment as it is at `time`. Its bake, if it has one, is a clip of that name with a morph target for
/// each frame. Throws Error where that would be too many.
[[nodiscard]] AssetFigure cloth_asset(const Scene& scene, const Object& cloth, std::optional<double> time,
                                      const std::string& clip_name, const Progress& progress);

/// Warns where the cloth that is written at `time` does not belong with the rest of the scene.
void warn_of_bake(const Scene& scene, std::optional<double> time, Report& report);

}  // namespace toile
