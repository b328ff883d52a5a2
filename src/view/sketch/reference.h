#pragma once

#include <limits>

#include "toile/scene/frame.h"

namespace toile::gl {

/// The canvas of this id is a picture to draw from: it lies under all the others, cuts none, and is not framed.
inline constexpr ObjectId reference_canvas = std::numeric_limits<ObjectId>::max();

}  // namespace toile::gl
