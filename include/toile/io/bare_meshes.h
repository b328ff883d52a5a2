#pragma once

#include <string>

#include "toile/scene/frame.h"

namespace toile {

/// The frame's drawables as one binary mesh of triangles, where they stand in the world. Vertices keep their order,
/// and have their material's colour times their own, in sRGB.
[[nodiscard]] std::string encode_ply(const Frame& frame);

/// The same triangles, with no colours.
[[nodiscard]] std::string encode_stl(const Frame& frame);

}  // namespace toile
