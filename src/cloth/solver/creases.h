#pragma once

#include "solver/layout.h"

namespace toile::draping {

/// How far a crease is from its angle, and which way each of its two flaps should turn.
struct CreaseShape {
    float excess = 0;
    std::array<Quad, 2> normals;
};

/// A crease, with the two triangles that it joins. The first runs from the crease's start to its end.
struct CreaseHinge {
    std::array<Index, 4> vertices{};  ///< its ends, then the far corner of each triangle
    std::array<Quad, 2> levers;       ///< weights whose sum is each flap's slope away from the crease
    float angle = 0;
    float stiffness = 0;  ///< torque for each radian

    /// The angle falls as either flap's lever moves along its normal.
    [[nodiscard]] CreaseShape shape(const Quad& side, const Quad& first, const Quad& second) const {
        const Quad a = side.cross3(first).normalized();
        const Quad b = second.cross3(side).normalized();
        const float now = std::atan2(a.cross3(b).dot(side.normalized()), a.dot(b));
        // A sharp fold that has closed through itself goes back the short way.
        const float excess = now - angle;
        return {std::abs(excess) > 1.5F * pi ? excess - std::copysign(2 * pi, excess) : excess, {a, b}};
    }
};

/// Creases that are not an edge between two triangles are left out.
[[nodiscard]] std::vector<CreaseHinge> crease_hinges(const Layout& layout);

}  // namespace toile::draping
