#pragma once

#include "gl.h"
#include "toile/image/image.h"

namespace toile::gl {

/// The paper's tooth, granules and clouds, in the red, green and blue of a texture that repeats. See stroke.frag.
struct PaperGrain {
    explicit PaperGrain(UploadCounts& uploads);

    Texture name;
};

/// How much colour a textured brush leaves, along a stroke and across it.
struct BrushMask {
    /// From the picture's alpha if it has any, else from its darkness. With no `texture`, chalk.
    BrushMask(std::shared_ptr<const toile::Texture> texture, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return size; }

    std::shared_ptr<const toile::Texture> source;
    Texture name;
    float repeats = 1;  ///< in one width of a stroke
    std::size_t size = 0;
};

}  // namespace toile::gl
