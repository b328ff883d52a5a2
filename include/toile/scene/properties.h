#pragma once

#include "toile/scene/scene.h"

// A property's address is an object's id and a path of field names with dots between them:
// "visible", "transform.translation", "spec.measurements.stature". Id 0 is the scene itself: "frame_rate".
// An item of a list goes by its name or its index: "sets.Wheel.turn", "transform.translation.1".

namespace toile {

/// The fields that every object has, then those of its kind.
[[nodiscard]] std::vector<FieldDescription> describe_properties(const Scene& scene, ObjectId id);

/// Throws Error, with the nearest name, where there is no such property.
[[nodiscard]] Value property(const Scene& scene, ObjectId id, std::string_view path);

/// Null takes an entry out of a map. Throws Error if the property does not take the value.
void set_property(Scene& scene, ObjectId id, std::string_view path, const Value& value);

}  // namespace toile
