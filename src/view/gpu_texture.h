#pragma once

#include <cstddef>
#include <memory>

#include "gl.h"
#include "shared_resources.h"
#include "toile/skin/material.h"
#include "toile/view/renderer.h"

namespace toile::gl {

/// For the shaders of surfaces that have alpha, or more textures than the one of their colour.
inline constexpr const char* maps_define = "#define MAPS\n";

/// A picture on the card, with its smaller copies.
struct GpuTexture {
    /// With no `texture`, plain white.
    GpuTexture(std::shared_ptr<const toile::Texture> texture, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return size; }

    std::shared_ptr<const toile::Texture> source;
    Texture name;
    std::size_t size = 0;
};

/// None is null.
struct MaterialTextures {
    std::shared_ptr<GpuTexture> colour;
    std::shared_ptr<GpuTexture> roughness;
    std::shared_ptr<GpuTexture> normal;
    std::shared_ptr<GpuTexture> emission;
};

class TextureCache {
public:
    /// Sends the textures that nothing holds yet.
    [[nodiscard]] MaterialTextures of(const Material& material, UploadCounts& uploads);
    [[nodiscard]] std::shared_ptr<GpuTexture> of(const std::shared_ptr<const toile::Texture>& texture,
                                                 UploadCounts& uploads);
    std::size_t sweep() { return textures_.sweep(); }

private:
    SharedResources<const toile::Texture*, GpuTexture> textures_;
};

}  // namespace toile::gl
