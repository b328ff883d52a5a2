#pragma once

#include <functional>

#include "lookup.h"
#include "toile/skin/brush.h"

namespace toile {

inline constexpr FieldInfo seen_time_parameter{
    .name = "time",
    .help = "The moment of the clip at which the skin is seen; the still pose if left out",
    .quantity = Quantity::time,
    .minimum = 0};

/// Runs `change` on the surfaces of an object that can be edited: all of a character's, and a body's skin alone.
void edit_skin(Scene& scene, ObjectId id, const std::function<void(Figure&)>& change);

/// Which of the object's joints the user has locked.
[[nodiscard]] std::vector<bool> locks_of(const Object& object);

/// The surfaces that can be edited, as the user sees them at one moment.
struct SeenSkin {
    Figure figure;
    Pose pose;
    std::vector<Deformation> deformed;
    Affine world_from_model;

    SeenSkin(const Scene& scene, const Object& object, std::optional<double> time);

    /// `brush_cover` for each node of the figure's `skin_graph`.
    [[nodiscard]] std::vector<float> cover(const BrushStroke& stroke) const;
};

}  // namespace toile
