#pragma once

#include "stage.h"

namespace toile::gl {

/// Draws polylines with round joins and soft edges. Blending must be on, for premultiplied colours.
class LinePass {
public:
    /// Draws those of `lines` whose `on_top` is as given. A line of one point is a dot.
    void draw(const Stage& stage, std::span<const Polyline> lines, bool on_top, UploadCounts& uploads);

private:
    Program program_{{"line.vert", "line.frag"}};
    TextureBuffer segments_;
    BareVertices vertices_;
};

}  // namespace toile::gl
