#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "gpu_mesh.h"

namespace toile::gl {

/// A picture on the card, with its smaller copies.
struct GpuTexture {
    /// With no `texture`, plain white.
    GpuTexture(std::shared_ptr<const toile::Texture> texture, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return size; }

    std::shared_ptr<const toile::Texture> source;
    Texture name;
    std::size_t size = 0;
};

/// A drawable, skinned and ready to draw until the cache is next used.
struct PosedSurface {
    const Drawable* drawable;
    const GpuMesh* mesh;
    GLuint texture;

    [[nodiscard]] const Material& material() const { return drawable->surface.material; }
};

/// Keeps the surfaces of the last frame on the card. A scene's parts never change, so pointers tell what is new.
class SurfaceCache {
public:
    /// Uploads what is new, skins what has moved, and frees what these drawables do not use. Some framebuffer must be
    /// bound. Surfaces with no face are left out.
    std::vector<PosedSurface> pose(std::span<const Drawable> drawables, bool smooth, UploadCounts& uploads);

private:
    struct Level {
        Mesh source;
        std::shared_ptr<const Weights> source_weights;
        std::unique_ptr<GpuMesh> mesh;
    };

    /// The place of an object's nth surface. Both levels stay, so that starting and stopping play sends nothing.
    struct Slot {
        Level plain;
        Level smooth;
        std::shared_ptr<GpuTexture> texture;
    };

    void refresh(Level& level, const Drawable& drawable, bool smooth, UploadCounts& uploads);
    std::size_t sweep();

    std::map<std::pair<ObjectId, int>, Slot> slots_;
    std::map<const Topology*, std::weak_ptr<GpuTopology>> topologies_;
    std::map<std::pair<const Topology*, const Weights*>, std::weak_ptr<GpuWeights>> weights_;
    std::map<const toile::Texture*, std::weak_ptr<GpuTexture>> textures_;
    Skinner skinner_;
};

}  // namespace toile::gl
