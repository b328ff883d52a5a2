#pragma once

#include "physics/own_keys.h"
#include "physics/troupe.h"

namespace toile {

/// The keys that make one actor of a troupe move as it did in its flight, and as its own animation says before and
/// after.
[[nodiscard]] HandedKeys keys_of_flight(const Scene& scene, const Troupe& troupe, std::size_t actor,
                                        const physics::Flight& flight, FitSettings settings);

}  // namespace toile
