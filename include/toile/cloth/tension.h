#pragma once

#include <vector>

#include "toile/cloth/cloth.h"

namespace toile {

/// The force on each vertex, in newtons, from the stretch and shear of the cloth about it and from its elastic, by the
/// solver's own laws. Where cloth at rest lies on something, that thing bears this force.
[[nodiscard]] std::vector<Vec3> tension_forces(const Cloth& cloth);

}  // namespace toile
