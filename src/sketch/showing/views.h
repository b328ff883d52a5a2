#pragma once

#include "toile/sketch/drawing.h"

namespace toile::sketch {

/// The axes of a drawing that faces a direction, with its Y as near to +Y as can be; from straight above, that is -Z.
[[nodiscard]] Mat3 axes_facing(const Vec3& direction);

/// There must be at least one.
[[nodiscard]] const Cel& nearest_view(std::span<const Cel> views, const Vec3& to_eye);

/// The drawing that the views give for a unit direction. It has the same chunks while that direction stays the same.
[[nodiscard]] StrokeList view_from(std::span<const Cel> views, const Vec3& to_eye);

}  // namespace toile::sketch
