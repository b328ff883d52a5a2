#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "gl.h"
#include "toile/skin/morph.h"
#include "toile/view/renderer.h"

namespace toile::gl {

/// The morphs of one layer, where they lie in the store.
struct GpuMorphs {
    [[nodiscard]] std::size_t bytes() const { return size * sizeof(Vec4); }

    std::shared_ptr<const Morphs> source;
    std::size_t start = 0;  ///< in texels, as is `size`
    std::size_t size = 0;
    std::vector<float> reaches;  ///< the longest offset of each morph
};

/// Every layer of morphs on the card, sorted by vertex as skin.vert reads them. They share one buffer, since a shader
/// has few textures and a surface may have any number of layers.
class MorphStore {
public:
    /// Sends the morphs of a mesh of `vertex_count` vertices. They keep their room for as long as the result lives.
    [[nodiscard]] std::shared_ptr<GpuMorphs> add(std::shared_ptr<const Morphs> morphs, Index vertex_count,
                                                 UploadCounts& uploads);
    /// Frees the buffer if no layer is left.
    void sweep();
    void bind(int ranges_unit, int terms_unit) const;

private:
    /// Moves the layers that are left to a new buffer, without leaving the card.
    void make_room(std::size_t texels);

    std::vector<std::weak_ptr<GpuMorphs>> layers_;
    std::unique_ptr<Buffer> buffer_ = std::make_unique<Buffer>();
    std::size_t used_ = 0;
    BufferView ranges_{GL_RG32I};
    BufferView terms_{GL_RGBA32F};
};

}  // namespace toile::gl
