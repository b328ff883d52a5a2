#pragma once

#include <memory>

#include "toile/skin/figure.h"

namespace toile {

/// The morphs that move `smoothed(surface)` as `morphs` move a surface of this topology. They do not depend on its
/// shape, and have the same address for as long as `morphs` lives.
[[nodiscard]] std::shared_ptr<const Morphs> smoothed_morphs(const std::shared_ptr<const Topology>& topology,
                                                            const std::shared_ptr<const Morphs>& morphs);

}  // namespace toile
