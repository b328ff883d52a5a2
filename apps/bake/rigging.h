#pragma once

#include "source.h"
#include "toile/body/armature.h"

namespace toile::bake {

/// H-Anim level 3 and the twist joints, with no sites yet. Their centres are added to the source's cage.
[[nodiscard]] Armature make_armature(Source& source);

/// MakeHuman's weights on our joints, for every point of the cage.
[[nodiscard]] Weights make_weights(const Source& source, const Armature& armature, const Points& shape);

/// How much of each point's weight lies on the joint `root` and those below it.
[[nodiscard]] std::vector<float> share_below(const Skeleton& skeleton, const Weights& weights, std::string_view root);

}  // namespace toile::bake
