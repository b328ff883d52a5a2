#pragma once

#include "shadows.h"

namespace toile::gl {

/// The background, the grid and the shadow on the floor. It hides nothing, not even what is under the floor.
class Backdrop {
public:
    /// Fills the pixels whose depth is still the farthest.
    void draw(const Stage& stage, const FloorShadow& shadow);

private:
    Program program_{{"screen.vert", "backdrop.frag"}};
    BareVertices vertices_;
};

}  // namespace toile::gl
