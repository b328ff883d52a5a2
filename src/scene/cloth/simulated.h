#pragma once

#include <memory>
#include <vector>

#include "toile/scene/cloth_run.h"

// What cloths and garments have in common.

namespace toile {

[[nodiscard]] Index vertex_count_of(const Object& simulated);

/// The object in whose frame its bake is kept: a cloth itself, and a garment's body.
[[nodiscard]] ObjectId frame_holder(const Object& simulated);

void set_bake(Scene& scene, ObjectId simulated, ClothBake bake);

/// Throws Error if the frames up to `last` would pass ClothBake's limits.
void check_bake_size(const Scene& scene, int last);

/// A garment in the world: as it is baked at `shape`, or with none, as its body wears it at `placed`.
[[nodiscard]] Cloth garment_piece(const Scene& scene, const Object& garment, std::optional<double> shape,
                                  std::optional<double> placed);

}  // namespace toile
