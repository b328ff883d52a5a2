#pragma once

#include "shape/clay.h"
#include "shape/survey.h"

namespace toile::bake {

/// Draws people from the survey, fits the template to each, and learns the space of the results.
[[nodiscard]] ShapeSpace learn_space(const Clay& clay, const Survey& survey);

/// `space` must be whole but for its sliders.
[[nodiscard]] std::vector<Slider> make_sliders(const Clay& clay, const ShapeSpace& space,
                                               const std::filesystem::path& face_file);

}  // namespace toile::bake
