#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "geometry.h"
#include "gpu_texture.h"
#include "levels.h"
#include "toile/skin/crowd.h"

namespace toile::gl {

/// One surface of all the members of a crowd, at one level of detail.
struct CrowdSurface {
    CrowdSurface(const Crowd& crowd, int number, int detail, TextureCache& texture_cache, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const;

    int surface = 0;
    int level = 0;
    SimplifiedSurface mesh;
    Material material;  ///< white: each member's colour goes with its shape
    MaterialTextures textures;
    VertexArray array;
    Buffer uvs;
    Buffer influences;
    Buffer triangles;
    TextureBuffer shapes{GL_RGBA32UI};
};

/// All of a crowd that does not change as it plays.
struct GpuCrowd {
    GpuCrowd(std::shared_ptr<const Crowd> crowd, TextureCache& texture_cache, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] int joint_count() const { return static_cast<int>(source->figure.bind_pose.size()); }

    std::shared_ptr<const Crowd> source;
    std::deque<CrowdSurface> surfaces;  ///< those that can be seen from afar, each surface's finest level first
    TextureBuffer parents{GL_R32I};
    TextureBuffer joints{GL_RGBA32I};
    TextureBuffer turns{GL_RGBA16I};
};

}  // namespace toile::gl
