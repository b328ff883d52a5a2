#pragma once

#include "toile/core/camera.h"
#include "toile/scene/frame.h"

namespace toile {

/// The box around the surfaces as they are posed, and around the joints of objects that have no surface.
/// With an `object`, around that one alone. It skins every vertex: for framing, not for every frame.
[[nodiscard]] Box posed_bounds(const Frame& frame, ObjectId object = 0);

}  // namespace toile
