#pragma once

#include <string>

#include "toile/scene/scene.h"

namespace toile {

/// What follows the hash in the stamp of a bake at live quality.
inline constexpr const char* live_mark = " live";

/// A hash of all that a bake reads. Names, colours and ids are left out, and so is whatever cloth does not meet.
[[nodiscard]] std::string bake_stamp(const Scene& scene);

}  // namespace toile
