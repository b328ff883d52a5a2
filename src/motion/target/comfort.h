#pragma once

#include "target/stance.h"

namespace toile::motion {

/// Takes out of wrists and ankles the twist that no body has. A hand gives way; a foot keeps its place on the floor,
/// and the knee turns after it.
void untwist_limbs(const Physique& physique, std::span<Stance> stances);

}  // namespace toile::motion
