#pragma once

#include <memory>
#include <string>

#include "toile/image/image.h"
#include "toile/view/renderer.h"

namespace toile {

/// The widest and highest picture that `Offscreen::render` makes.
inline constexpr int max_picture_side = 8192;

/// A renderer with an OpenGL context of its own, which needs no display: on a graphics card if EGL finds one, else in
/// software. Any thread may use it, one at a time, but not while a GLX context (a window's) is current on that thread.
class Offscreen {
public:
    /// Throws Error, saying what to install, if there is no OpenGL 4.1.
    Offscreen();
    Offscreen(const Offscreen&) = delete;
    Offscreen& operator=(const Offscreen&) = delete;
    ~Offscreen();

    /// Throws Error if a side of `size` is below 1 or above `max_picture_side`.
    [[nodiscard]] Image render(const Frame& frame, const Camera& camera, const ViewSettings& settings, PixelSize size);

    /// See Renderer for these.
    [[nodiscard]] std::vector<Vec3> shaded_positions(const Drawable& drawable);
    [[nodiscard]] ShadedVertices shaded_vertices(const Drawable& drawable);
    [[nodiscard]] ShadedVertices shaded_vertices(const PlacedCrowd& placed, int member, int surface);
    [[nodiscard]] const UploadCounts& uploads() const;
    [[nodiscard]] const std::string& name() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace toile
