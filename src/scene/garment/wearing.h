#pragma once

#include "toile/scene/garment_part.h"

namespace toile {

/// The garment as its body's skinning alone moves it, whatever is baked. It stands in the body's frame.
[[nodiscard]] std::optional<Drawable> skinned_garment(const Scene& scene, const Object& garment,
                                                      std::optional<double> time);

/// Whether its drape, if it has one, was made on its body as that is now.
[[nodiscard]] bool lies_on_body(const Scene& scene, const Object& garment);

/// Whether it is sewn, and is cloth that a simulation moves.
[[nodiscard]] bool is_soft(const Object& garment);

}  // namespace toile
