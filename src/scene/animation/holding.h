#pragma once

#include "toile/scene/moment.h"

namespace toile {

/// The frame of a parent's joint, site or point, as `frame` shows that parent. Nothing where it lacks the place, as a
/// body does after a step down to a lower H-Anim level.
[[nodiscard]] std::optional<Affine> frame_within(const Parent& parent, const Frame& frame);

/// What lies between the object's parent at that moment and its own transform.
[[nodiscard]] Affine parent_from_holder(const Moment& moment, const Object& object);

}  // namespace toile
