#pragma once

#include "toile/mesh/triangle_tree.h"
#include "toile/scene/frame.h"

namespace toile {

/// Makes surfaces that lie on a skin, in its bind pose, move as it does.
class SkinBinder {
public:
    /// `skin` must outlive it. Those of its drawables that have no weights are passed over; some must have.
    explicit SkinBinder(std::span<const Drawable> skin);

    /// Gives each vertex the weights, morphs and pose fixes of the skin's nearest point.
    void bind(Surface& surface) const;

private:
    std::span<const Drawable> skin_;
    std::vector<std::pair<std::size_t, Triangle>> triangles_;  ///< each with its drawable
    std::optional<TriangleTree> tree_;
};

}  // namespace toile
