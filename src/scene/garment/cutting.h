#pragma once

#include <memory>
#include <string>

#include "toile/scene/garment_part.h"

namespace toile {

/// The part must be in the scene.
[[nodiscard]] const Object& object_with(const Scene& scene, const GarmentPart& part);

/// Null where the garment has no body, or that has no shape yet.
[[nodiscard]] const SolvedBody* wearer_of(const Scene& scene, const GarmentPart& garment);

[[nodiscard]] bool same_skin(const SolvedBody& a, const SolvedBody& b);

/// The design's pattern, in all its sizes. Only formulas read `body`.
[[nodiscard]] Pattern drafted(const Design& design, const SolvedBody* body);

[[nodiscard]] std::string stamp_of(const Value& value);

/// Of all in a pattern that a drape depends on. Looks, marks, allowances and pieces that are not worn are left out.
[[nodiscard]] std::string shape_stamp(Pattern pattern);

/// The same of the garment as it was cut, and of how it is meshed.
[[nodiscard]] std::string cut_stamp(const GarmentPart& garment);

}  // namespace toile
