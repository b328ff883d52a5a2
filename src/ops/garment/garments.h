#pragma once

#include <string>
#include <vector>

#include "toile/ops/operation.h"
#include "toile/scene/garment_part.h"

namespace toile {

inline constexpr FieldInfo garment_parameter{.name = "garment",
                                             .help = "The garment's name or id; the first if left out"};

/// The garments that a parameter gives by name or id, or as a list; null gives all. Throws Error where that is none.
[[nodiscard]] std::vector<ObjectId> garments_for(const Scene& scene, const Value& name_or_id);

/// The same, but null gives the first that is not shoes.
[[nodiscard]] const Object& garment_for(const Scene& scene, const Value& name_or_id);

/// Adds a garment to `part.body`, cut for it, in the layer that suits it. It is not yet draped.
ObjectId add_garment(Scene& scene, const std::string& name, GarmentPart part);

/// Solves whatever is stale, garments too, and warns of what is wrong with the new drapes.
void drape_stale(Work& work);

/// The garment must be solved.
void warn_of_drape(const Object& garment, Report& report);

}  // namespace toile
