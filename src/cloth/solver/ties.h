#pragma once

#include "solver/creases.h"
#include "solver/forces.h"

// Stitches, elastic and grips, as links at `positions`.
namespace toile::draping {

/// An open stitch draws its ends together at a walking pace, with a bounded force. A shut one is stiffer than its
/// cloth.
void add_stitches(const Layout& layout, const Stride& stride, const Spots& positions, std::vector<Link>& links);

void add_creases(std::span<const CreaseHinge> creases, const Spots& positions, std::vector<Link>& links);

void add_elastics(const Layout& layout, const Stride& stride, const Spots& positions, std::vector<Link>& links);

/// The holds' vertices are numbered as the cloth was given.
void add_holds(const Layout& layout, std::span<const LevelHold> holds, const Spots& positions,
               std::vector<Link>& links);

/// The grips' vertices are numbered as in `layout`.
void add_grips(const Layout& layout, std::span<const Grip> grips, const Stride& stride, const Spots& positions,
               std::vector<Link>& links);

}  // namespace toile::draping
