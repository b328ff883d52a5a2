#pragma once

#include <optional>
#include <vector>

#include "toile/ops/operation.h"
#include "toile/scene/cloth_part.h"

namespace toile {

inline constexpr FieldInfo cloth_parameter{.name = "cloth", .help = "The cloth's name or id; the first if left out"};
inline constexpr FieldInfo cloths_parameter{.name = "cloth", .help = "The cloth's name or id; all if left out"};
inline constexpr FieldInfo placed_parameter{
    .name = "time",
    .help = "The moment at which the figures fit the cloth; their still poses if left out",
    .quantity = Quantity::time,
    .minimum = 0};

/// The cloths that a parameter gives by name or id, or as a list; null gives all. Throws Error where that is none.
[[nodiscard]] std::vector<ObjectId> cloths_for(const Scene& scene, const Value& name_or_id);

/// The same, but null gives the first.
[[nodiscard]] const Object& cloth_for(const Scene& scene, const Value& name_or_id);

/// A stock fabric's name, a file's, or a record of a fabric's fields.
[[nodiscard]] Fabric fabric_for(const Value& given);

/// Where its vertices start, in the world.
[[nodiscard]] std::vector<Vec3> starting_positions(const Scene& scene, const Object& cloth);

/// Gives them to every cloth and garment.
void set_surroundings(Scene& scene, const ClothSurroundings& surroundings);

/// `time`, or none where no clip plays.
[[nodiscard]] std::optional<double> placing_time(const Scene& scene, std::optional<double> time);

}  // namespace toile
