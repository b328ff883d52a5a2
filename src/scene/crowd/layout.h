#pragma once

#include <vector>

#include "toile/scene/crowd_part.h"

namespace toile::crowds {

/// Where one member is meant to be.
struct Post {
    Vec3 place = Vec3::Zero();  ///< on the floor, half way through the crowd's time
    float heading = 0;          ///< the turn about +Y from facing +Z
    float speed = 0;            ///< 0 for one who stands
};

/// One for each member, around the origin. Those who keep to their speed never meet within the crowd's time.
[[nodiscard]] std::vector<Post> lay_out(const CrowdPlan& plan);

}  // namespace toile::crowds
