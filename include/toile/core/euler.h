#pragma once

#include "toile/core/math.h"

namespace toile {

/// Turns about Z, then X, then Y, so that Y is a heading.
[[nodiscard]] Quat from_euler_angles(const Vec3& angles);

/// Of all the angles that give the rotation, those nearest to `near`: a spin thus counts on past a full turn.
[[nodiscard]] Vec3 euler_angles(const Quat& rotation, const Vec3& near = Vec3::Zero());

/// `angle` give or take whole turns, as near to `near` as that brings it.
[[nodiscard]] float unwound(float angle, float near);

}  // namespace toile
