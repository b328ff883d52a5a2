#pragma once

#include "toile/motion/clip.h"

namespace toile::motion {

/// The clip with its spikes bridged: a joint that flips faster than any limb can, and is back within a twentieth of a
/// second, shows swapped markers and not the actor.
[[nodiscard]] Clip without_glitches(Clip clip);

}  // namespace toile::motion
