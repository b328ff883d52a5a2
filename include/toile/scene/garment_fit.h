#pragma once

#include "toile/garment/fit.h"
#include "toile/image/diagram.h"
#include "toile/scene/garment_part.h"

namespace toile {

/// A map's value at each vertex of a garment, as it is seen at a time. Empty where nothing of it is seen.
[[nodiscard]] std::vector<float> garment_map(const Scene& scene, const Object& garment, FitMap map,
                                             std::optional<double> time = {});

/// Paints the garments among `drawables`, which are the scene's at that time, with a map. Shoes stay as they are.
void show_fit_map(const Scene& scene, FitMap map, std::optional<double> time, std::vector<Drawable>& drawables);

/// The map's scale of colours, with its title and labels.
[[nodiscard]] Diagram legend_diagram(FitMap map);

}  // namespace toile
