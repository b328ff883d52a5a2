#pragma once

#include "toile/rig/skeleton.h"

namespace toile {

/// `outer` after `inner`. It is exact where `outer` scales evenly.
[[nodiscard]] Transform composed(const Transform& outer, const Transform& inner);

/// A matrix with no shear, in parts. A mirroring goes into the scale along X; any scale may be 0.
[[nodiscard]] Transform decomposed(const Affine& matrix);

}  // namespace toile
