#pragma once

#include "source.h"
#include "toile/body/template.h"

namespace toile::bake {

/// Gives the template its landmarks and sites from the list in `landmark_file`, and the regions that lie between them.
/// It must have its skin and armature.
void add_anatomy(Template& model, const Source& source, const Points& shape,
                 const std::filesystem::path& landmark_file);

}  // namespace toile::bake
