#pragma once

#include <functional>

#include "cage.h"
#include "toile/image/image.h"

namespace toile::bake {

/// The point of a surface that one pixel of its texture covers.
struct Texel {
    int x;
    int y;
    Triangle vertices;
    Vec3 shares;

    /// Of values that are given at each vertex.
    template <class T>
    [[nodiscard]] T blend(std::span<const T> values) const {
        return shares[0] * values[vertices[0]] + shares[1] * values[vertices[1]] + shares[2] * values[vertices[2]];
    }
};

/// A square picture with the colour, in linear light, of each texel that `faces` cover. The colours spread beyond the
/// edges of the UV islands, so that filtering draws no seams. `colour_at` is called from several threads.
[[nodiscard]] Image paint_texels(const Topology& faces, int side, const std::function<Vec3(const Texel&)>& colour_at);

}  // namespace toile::bake
