#include "picture.h"

namespace toile::gl {
namespace {

float outline_width(const Stage& stage) {
    return 1.7F * stage.settings.pixel_ratio;
}

}  // namespace

void Attachment::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, texture);
}

void Attachment::allocate(GLenum format, PixelSize size) const {
    bind(0);
    if (samples > 0) {
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, format, size.width, size.height, GL_TRUE);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0,
                     format == GL_RGBA8 ? GL_RGBA : GL_DEPTH_COMPONENT, GL_UNSIGNED_BYTE, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    }
    Attachment{0, samples}.bind(0);
}

void draw_only_in(const Area& area, const RenderTarget& target) {
    const Eigen::Vector2i from = area.min().array().floor().cast<int>();
    const Eigen::Vector2i to = area.max().array().ceil().cast<int>();
    glEnable(GL_SCISSOR_TEST);
    glScissor(target.left + from.x(), target.bottom + target.size.height - to.y(), to.x() - from.x(),
              to.y() - from.y());
}

void copy_area(GLuint from, GLuint to, const Area& area, PixelSize size) {
    if (area.isEmpty()) {
        return;
    }
    const auto [left, right] = std::pair<int, int>(area.min().x(), area.max().x());
    const auto [bottom, top] = std::pair<int, int>(size.height - area.max().y(), size.height - area.min().y());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(left, bottom, right, top, left, bottom, right, top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void Picture::begin(PixelSize size, int samples, GLuint backdrop) {
    resolved_.draw_into(size);
    samples_ = samples;
    Buffers& buffers = samples > 0 ? sampled_ : plain_;
    glBindFramebuffer(GL_FRAMEBUFFER, buffers.framebuffer);
    if (size != buffers.size) {
        if (samples > 0) {
            colour().allocate(GL_RGBA8, size);
        }
        depth().allocate(GL_DEPTH_COMPONENT24, size);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour().texture, 0);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, buffers.depth, 0);
        buffers.size = {0, 0};
        check_framebuffer(size);
        buffers.size = size;
    }
    copy_picture(backdrop, {buffers.framebuffer, size});
    glClear(GL_DEPTH_BUFFER_BIT);
}

void Picture::resume() const {
    glBindFramebuffer(GL_FRAMEBUFFER, buffers().framebuffer);
    glViewport(0, 0, buffers().size.width, buffers().size.height);
}

void Picture::resolve() const {
    if (samples_ > 0) {
        copy_picture(sampled_.framebuffer, {resolved_.framebuffer(), sampled_.size});
    }
}

Attachment Picture::colour() const {
    return {samples_ > 0 ? GLuint{sampled_.colour} : resolved_.texture(), samples_};
}

Area Outline::area_in(const Stage& stage) {
    Area area;
    for (const PosedSurface& surface : stage.surfaces) {
        if (stage.is_selected(surface)) {
            area.extend(stage.area_of(surface.geometry->extent().bounds, outline_width(stage) + 3));
        }
    }
    return area;
}

void Outline::present(const Canvas& picture, const Stage& stage, const Area& area, const RenderTarget& target) {
    copy_picture(picture.framebuffer(), target);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glViewport(target.left, target.bottom, stage.size.width, stage.size.height);
    if (area.isEmpty()) {
        return;
    }
    const float width = outline_width(stage);
    draw_only_in(area, target);
    program_.use();
    bind_texture(0, picture.texture());
    program_.set("reach", Vec2(width / stage.size.width, width / stage.size.height));
    program_.set("colour", Vec3(1.0F, 0.66F, 0.2F));
    vertices_.cover_viewport();
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace toile::gl
