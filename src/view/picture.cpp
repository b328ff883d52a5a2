#include "picture.h"

namespace toile::gl {
namespace {

void attach_storage(GLuint renderbuffer, GLenum attachment, GLenum format, PixelSize size, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

void copy(GLuint from, const RenderTarget& to) {
    const auto [width, height] = to.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to.framebuffer);
    glBlitFramebuffer(0, 0, width, height, to.left, to.bottom, to.left + width, to.bottom + height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

/// The pixels in which the selection may appear.
Eigen::AlignedBox2f selection_area(const Stage& stage, float margin) {
    const Eigen::AlignedBox2f whole(Vec2::Zero(), Vec2(stage.size.width, stage.size.height));
    Eigen::AlignedBox2f area;
    for (const PosedSurface& surface : stage.surfaces) {
        for (int k = 0; k < 8 && stage.is_selected(surface); ++k) {
            const Vec3 corner = surface.geometry->extent().bounds.corner(static_cast<Box::CornerType>(k));
            const std::optional<Vec2> pixel = project(stage.camera, stage.size, corner);
            if (!pixel) {
                return whole;
            }
            area.extend(*pixel - Vec2::Constant(margin)).extend(*pixel + Vec2::Constant(margin));
        }
    }
    return area.intersection(whole);
}

}  // namespace

void Picture::begin(PixelSize size, int samples, GLuint backdrop) {
    resolved_.draw_into(size);
    is_sampled_ = samples > 0;
    Buffers& buffers = is_sampled_ ? sampled_ : plain_;
    glBindFramebuffer(GL_FRAMEBUFFER, buffers.framebuffer);
    if (size.width != buffers.size.width || size.height != buffers.size.height) {
        if (is_sampled_) {
            attach_storage(buffers.colour, GL_COLOR_ATTACHMENT0, GL_RGBA8, size, samples);
        } else {
            glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, resolved_.texture(), 0);
        }
        attach_storage(buffers.depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size, samples);
        buffers.size = {0, 0};
        check_framebuffer(size);
        buffers.size = size;
    }
    copy(backdrop, {buffers.framebuffer, size});
    glClear(GL_DEPTH_BUFFER_BIT);
}

void Picture::present(const Stage& stage, const RenderTarget& target) {
    if (is_sampled_) {
        copy(sampled_.framebuffer, {resolved_.framebuffer(), stage.size});
    }
    copy(resolved_.framebuffer(), target);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glViewport(target.left, target.bottom, stage.size.width, stage.size.height);
    outline(stage, target);
}

void Picture::outline(const Stage& stage, const RenderTarget& target) {
    const float width = 1.7F * stage.settings.pixel_ratio;
    const Eigen::AlignedBox2f area = selection_area(stage, width + 3);
    if (area.isEmpty()) {
        return;
    }
    const Eigen::Vector2i from = area.min().cast<int>();
    const Eigen::Vector2i to = area.max().cast<int>();
    glEnable(GL_SCISSOR_TEST);
    glScissor(target.left + from.x(), target.bottom + stage.size.height - to.y(), to.x() - from.x(), to.y() - from.y());
    outline_.use();
    bind_texture(0, resolved_.texture());
    outline_.set("reach", Vec2(width / stage.size.width, width / stage.size.height));
    outline_.set("colour", Vec3(1.0F, 0.66F, 0.2F));
    vertices_.cover_viewport();
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace toile::gl
