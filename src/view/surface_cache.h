#pragma once

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "gpu_mesh.h"
#include "gpu_texture.h"

namespace toile::gl {

/// Something posed, and ready to draw until the cache that gave it is next used.
struct PosedSurface {
    ObjectId object = 0;
    const Material* material = nullptr;
    const MaterialTextures* textures = nullptr;
    const Geometry* geometry = nullptr;
    bool shows_weights = false;  ///< whether it has any that can be painted
    bool in_picture = true;      ///< or else it only casts shadows into it
    bool near = true;            ///< whether it is worth a place in the key light's shadow map
    bool subdivided = false;
    bool worn = false;  ///< whether it moves with the joints of another object
};

/// Keeps the surfaces of the last frame on the card. A scene's parts never change, so pointers tell what is new.
class SurfaceCache {
public:
    /// Uploads what is new, and deforms what has moved. Some framebuffer must be bound. Surfaces with no face are left
    /// out. The members of a crowd are told apart by their number.
    void pose(std::span<const Drawable> drawables, int member, bool smooth, std::vector<PosedSurface>& posed,
              UploadCounts& uploads);
    /// Frees what was not posed since the last sweep, and returns the bytes of the rest.
    std::size_t sweep();

    TextureCache textures;

private:
    struct Level {
        Surface source;
        std::unique_ptr<GpuMesh> mesh;
        Posing posing;  ///< keeps its morphs on the card through a change of shape
    };

    /// The place of an object's nth surface. Both levels stay, so that starting and stopping play sends nothing.
    struct Slot {
        Level plain;
        Level smooth;
        MaterialTextures textures;
        bool in_use = false;
    };

    void refresh(Level& level, const Drawable& drawable, bool smooth, UploadCounts& uploads);
    [[nodiscard]] Posing posing_of(const Drawable& drawable, bool smooth, Index vertex_count, UploadCounts& uploads);

    std::map<std::tuple<ObjectId, int, int>, Slot> slots_;
    SharedResources<const Topology*, GpuTopology> topologies_;
    SharedResources<std::pair<const Topology*, const Weights*>, GpuWeights> weights_;
    SharedResources<std::pair<const Morphs*, Index>, GpuMorphs> morphs_;
    Skinner skinner_;
};

}  // namespace toile::gl
