#pragma once

#include <optional>
#include <tuple>

#include "stage.h"

namespace toile::gl {

/// The background and the grid. It hides nothing, not even what is under the floor.
class Backdrop {
public:
    /// Returns a framebuffer of the stage's size that holds it. In software it costs as much as a body does, so it is
    /// drawn again only when the view changes.
    GLuint update(const Stage& stage);

private:
    /// All that it depends on: the camera, the size, the background, the paper, and the grid with its radius.
    using View = std::tuple<Camera, PixelSize, Background, Vec3, bool, float>;

    void draw(const Stage& stage);

    Program program_{{"screen.vert", "backdrop.frag"}};
    BareVertices vertices_;
    Canvas canvas_{Canvas::Holds::colour};
    std::optional<View> view_;
};

}  // namespace toile::gl
