#pragma once

#include <vector>

#include "bind/bones.h"
#include "toile/skin/bind.h"

namespace toile::bind {

/// The shells that lie next around the bones. The rest, such as eyes, belts and hair, only follow these.
[[nodiscard]] Solid flesh_of(const Solid& whole, const Bones& bones);

/// Weights for each node, by `heat` or `convolution`; none for a shell from which no bone can be seen.
[[nodiscard]] std::vector<Holds> flesh_weights(const Solid& flesh, const Bones& bones, BindMethod method,
                                               Progress progress);

/// The surfaces that one joint carries beside a skin that bends, such as a sword or a helmet. One that is joined to
/// that skin, or is the only flesh around another joint's bone, is no prop.
[[nodiscard]] std::vector<std::size_t> props_of(const Figure& figure, const Solid& whole, const Bones& bones);

}  // namespace toile::bind
