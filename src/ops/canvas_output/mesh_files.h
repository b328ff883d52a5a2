#pragma once

#include "output.h"

namespace toile {

/// Stages an OBJ, PLY or STL file. An OBJ with canvases in it has an MTL file and its pictures beside it.
/// `lift` is as in CanvasSurfaceOptions.
void stage_mesh_file(const std::filesystem::path& path, const Selection& selection, std::optional<float> lift,
                     Context& context);

}  // namespace toile
