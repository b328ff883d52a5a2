#pragma once

#include "target/contacts.h"

namespace toile::motion {

/// Holds planted feet flat and still on the floor at Y = 0, and keeps the rest of the body above it.
/// The corrections ease in and out while a foot is in the air (Kovar, Schreiner and Gleicher 2002).
void plant_feet(const Physique& physique, std::span<Stance> stances, const std::array<Contacts, 2>& contacts,
                double frame_time);

/// How far the hips must sink for a leg of `length` to reach `ankle`; negative where they could rise.
[[nodiscard]] float sink_to_reach(const Vec3& hip, const Vec3& ankle, float length);

}  // namespace toile::motion
