#pragma once

#include "source.h"
#include "toile/body/template.h"

namespace toile::bake {

/// Gives the template its eyes, teeth, tongue, lashes and brows, and its skin a material.
/// It must have its skin, armature and anatomy. They are modelled on `shape`, a cage midway between the sexes.
/// `weights` are those of every point of the cage.
void add_features(Template& model, const Source& source, const Points& shape, const Weights& weights);

}  // namespace toile::bake
