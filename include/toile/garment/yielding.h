#pragma once

#include "toile/skin/deformation.h"

namespace toile {

/// Flattens a posed body where it presses on itself, as between the thighs, behind a knee and under an arm, to leave
/// room for its clothes. A skinned body would pass through itself there, and through the cloth between. The head, hands
/// and feet are left as they are.
///
/// Returns the positions, in the bind pose, of the skin that `deformation` takes to that shape.
[[nodiscard]] ChunkedArray<Vec3> yielded_skin(const Figure& body, const Deformation& deformation);

}  // namespace toile
