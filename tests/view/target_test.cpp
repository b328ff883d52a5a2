#include <gtest/gtest.h>

#include "egl_context.h"
#include "gl.h"
#include "shapes.h"

namespace toile::testing {
namespace {

TEST(RenderTarget, ReceivesThePictureInItsRectangleAndNothingElse) {
    const Frame frame{.drawables = {ball({0, 1, 0}, 0.9F)},
                      .lines = {{.points = {{-9, 1.5F, 0}, {9, 1.5F, 0}}, .on_top = true}}};
    const ViewSettings settings{.selected = {1}};
    const RenderTarget rectangle{.size = {40, 50}, .left = 30, .bottom = 10};
    const Image alone = Offscreen().render(frame, {}, settings, rectangle.size);

    const gl::EglContext context;
    const gl::EglContext::Current current(context);
    Renderer renderer;
    gl::Canvas window(gl::Canvas::Holds::colour);
    window.draw_into({100, 80});
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    // As a toolkit might leave them.
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glEnable(GL_BLEND);
    renderer.draw(frame, {}, settings, {window.framebuffer(), rectangle.size, rectangle.left, rectangle.bottom});

    Image upside_down(100, 80);
    glReadPixels(0, 0, 100, 80, GL_RGBA, GL_UNSIGNED_BYTE, upside_down.rgba.data());
    for (int y = 0; y < 80; ++y) {
        for (int x = 0; x < 100; ++x) {
            const bool inside = x >= 30 && x < 70 && y >= 10 && y < 60;
            ASSERT_NEAR(upside_down.pixel(x, y)[1], inside ? alone.pixel(x - 30, 59 - y)[1] : 0, 2) << x << ", " << y;
        }
    }
}

}  // namespace
}  // namespace toile::testing
