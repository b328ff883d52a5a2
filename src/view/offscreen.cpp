#include "toile/view/offscreen.h"

#include <fmt/format.h>

#include <algorithm>

#include "egl_context.h"
#include "gl.h"
#include "toile/core/error.h"

namespace toile {

using Current = gl::EglContext::Current;

struct Offscreen::State {
    gl::EglContext context;
    std::unique_ptr<Renderer> renderer;
    std::unique_ptr<gl::Canvas> canvas;
};

Offscreen::Offscreen() : state_(std::make_unique<State>()) {
    const Current current(state_->context);
    auto renderer = std::make_unique<Renderer>();
    state_->canvas = std::make_unique<gl::Canvas>(gl::Canvas::Holds::colour);
    state_->renderer = std::move(renderer);
}

Offscreen::~Offscreen() {
    try {
        const Current current(state_->context);
        state_->canvas.reset();
        state_->renderer.reset();
    } catch (const Error&) {
        // A window's context is current, and deleting these would delete its objects of the same numbers.
        [[maybe_unused]] const void* canvas = state_->canvas.release();
        [[maybe_unused]] const void* renderer = state_->renderer.release();
    }
}

Image Offscreen::render(const Frame& frame, const Camera& camera, const ViewSettings& settings, PixelSize size) {
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_picture_side) {
        throw Error(fmt::format("a picture cannot be {}x{}: each side must be from 1 to {} pixels", size.width,
                                size.height, max_picture_side));
    }
    const Current current(state_->context);
    state_->canvas->draw_into(size);
    state_->renderer->draw(frame, camera, settings, {state_->canvas->framebuffer(), size});

    Image image(size.width, size.height);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw Error(error == GL_OUT_OF_MEMORY ? "the graphics driver ran out of memory: try a smaller picture"
                                              : fmt::format("the graphics driver failed with error {:#x}", error));
    }
    for (int y = 0; y < size.height / 2; ++y) {
        std::swap_ranges(image.pixel(0, y), image.pixel(0, y + 1), image.pixel(0, size.height - 1 - y));
    }
    return image;
}

std::vector<Vec3> Offscreen::shaded_positions(const Drawable& drawable) {
    const Current current(state_->context);
    return state_->renderer->shaded_positions(drawable);
}

ShadedVertices Offscreen::shaded_vertices(const Drawable& drawable) {
    const Current current(state_->context);
    return state_->renderer->shaded_vertices(drawable);
}

ShadedVertices Offscreen::shaded_vertices(const PlacedCrowd& placed, int member, int surface) {
    const Current current(state_->context);
    return state_->renderer->shaded_vertices(placed, member, surface);
}

const UploadCounts& Offscreen::uploads() const {
    return state_->renderer->uploads();
}

const std::string& Offscreen::name() const {
    return state_->renderer->name();
}

}  // namespace toile
