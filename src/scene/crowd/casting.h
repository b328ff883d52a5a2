#pragma once

#include "toile/scene/crowd_part.h"
#include "toile/skin/crowd.h"

namespace toile::crowds {

/// Solves a body for each member, and gives it a place and a motion.
[[nodiscard]] Crowd cast(const CrowdPart& part, Progress progress);

}  // namespace toile::crowds
