#pragma once

#include "solver/creases.h"
#include "solver/membrane.h"

namespace toile::draping {

/// What holds cloth together, as compliant constraints on positions that are each met once in a very short step
/// (Macklin and others 2019).
class Weave {
public:
    Weave(const Layout& layout, float step, float stiffening);

    void tighten(Quads& points) const;

private:
    struct Patch {
        Triangle corners{};
        std::array<float, 3> along_weft{};
        std::array<float, 3> along_warp{};
        std::array<float, 3> mobilities{};
        /// The share of a strain that one step takes away, over the yarn's mobility: pulled, then pushed.
        std::array<float, 2> weft{};
        std::array<float, 2> warp{};
        float shear = 0;
    };
    struct Hinge {
        std::array<Index, 4> vertices{};
        std::array<float, 4> weights{};
        std::array<float, 4> yields{};
    };
    /// What lies within one band of vertices; the last has all that lies across bands.
    struct Share {
        std::vector<Patch> patches;
        std::vector<Hinge> hinges;
    };

    [[nodiscard]] Share& share_of(std::span<const Index> vertices);
    void add_patch(const ClothTriangle& triangle);
    void add_hinge(Index triangle, int corner, float stiffening);
    void press_creases(Quads& points) const;
    void pull_elastics(Quads& points) const;
    static void tighten(const Share& share, Quads& points);

    const Layout& layout_;
    float step_;
    std::vector<Share> shares_;
    std::vector<CreaseHinge> creases_;
};

}  // namespace toile::draping
