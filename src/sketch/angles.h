#pragma once

#include <cmath>

#include "toile/sketch/stroke.h"

namespace toile::sketch {

[[nodiscard]] inline float angle_between(const Vec3& a, const Vec3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b));
}

}  // namespace toile::sketch
