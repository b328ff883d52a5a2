#pragma once

#include "solver/layout.h"
#include "toile/cloth/basting.h"

namespace toile::draping {

/// Open stitches, as straight threads that shorten together.
class Threads {
public:
    /// The layout and the rods must outlive this.
    Threads(const Layout& layout, const Spots& start, std::span<const Rod> rods);

    /// Finds the threads that may meet a rod in the next step.
    void look_ahead(const Quads& points);

    /// `slack` is the share of its first length that each may still have. Each draws with a bounded force, so one that
    /// is blocked does not drag its cloth through anything.
    void draw(float slack, Quads& points) const;

private:
    const Layout& layout_;
    std::span<const Rod> rods_;
    std::vector<float> lengths_;
    std::vector<std::pair<Stitch, const Rod*>> near_;
};

}  // namespace toile::draping
