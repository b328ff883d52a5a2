#include "gpu_texture.h"

#include <algorithm>
#include <utility>

#include "toile/image/image.h"

namespace toile::gl {
namespace {

GLint wrap_mode(Wrap wrap) {
    return wrap == Wrap::repeat ? GL_REPEAT : wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

GpuTexture::GpuTexture(std::shared_ptr<const toile::Texture> texture, UploadCounts& uploads)
    : source(std::move(texture)) {
    Image image(1, 1);
    std::ranges::fill(image.rgba, 255);
    bind_texture(0, name);
    if (source) {
        image = decode_image(source->encoded.view());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(source->wrap_u));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(source->wrap_v));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, source->blocky ? GL_NEAREST : GL_LINEAR);
    }
    // The shader decodes sRGB itself: a software renderer filters plain bytes much faster.
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.rgba.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    uploads.texture_bytes += image.rgba.size();
    size = image.rgba.size() * 4 / 3;
}

MaterialTextures TextureCache::of(const Material& material, UploadCounts& uploads) {
    return {of(material.texture, uploads), of(material.roughness_texture, uploads),
            of(material.normal_texture, uploads), of(material.emission_texture, uploads)};
}

std::shared_ptr<GpuTexture> TextureCache::of(const std::shared_ptr<const toile::Texture>& texture,
                                             UploadCounts& uploads) {
    return textures_.get(texture.get(), [&] { return std::make_shared<GpuTexture>(texture, uploads); });
}

}  // namespace toile::gl
