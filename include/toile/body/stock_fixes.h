#pragma once

#include <span>
#include <vector>

#include "toile/skin/pose_fixes.h"

namespace toile {

/// One joint's pose fixes, solved on a template's mean shape, and what a body needs in order to scale them to its own.
struct StockFixes {
    FixRegion region;
    std::vector<Index> ring;     ///< vertices of the skin around the joint
    float radius = 0;            ///< their mean distance from it, on the mean shape
    int probe = 0;               ///< the fix at which each body's volume is checked
    std::vector<Index> patch;    ///< ascending: the vertices of the triangles that do not move rigidly there
    std::vector<Index> corners;  ///< three for each of those triangles, counted in `patch`

    static void fields(auto& self, auto&& field) {
        field(self.region, {.name = "region"});
        field(self.ring, {.name = "ring"});
        field(self.radius, {.name = "radius"});
        field(self.probe, {.name = "probe"});
        field(self.patch, {.name = "patch"});
        field(self.corners, {.name = "corners"});
    }
};

/// The stock of a region of `figure`'s skin. Its probe is the fix that is nearest to the joint's `rotation`.
[[nodiscard]] StockFixes make_stock_fixes(const Figure& figure, const FixRegion& region, const Quat& rotation);

/// Gives a body's skin those of the fixes whose joints it has, each scaled to keep the volume at its probe.
void add_stock_fixes(Figure& figure, std::span<const StockFixes> stocks);

}  // namespace toile
