#include "solver/creases.h"

#include <map>

#include "solver/bending.h"

namespace toile::draping {

std::vector<CreaseHinge> crease_hinges(const Layout& layout) {
    // A pressed fold holds its angle against the cloth's own bending.
    constexpr double firmness = 6;
    const Cloth& cloth = layout.cloth;
    std::map<std::array<Index, 2>, const ClothTriangle*> sides;
    for (const Crease& crease : cloth.creases) {
        sides[{crease.from, crease.to}] = sides[{crease.to, crease.from}] = nullptr;
    }
    for (const ClothTriangle& triangle : cloth.triangles) {
        for (int i = 0; i < 3; ++i) {
            if (const auto side = sides.find({triangle.corners[i], triangle.corners[(i + 1) % 3]});
                side != sides.end()) {
                side->second = &triangle;
            }
        }
    }
    std::vector<CreaseHinge> hinges;
    for (const auto& [from, to, angle] : cloth.creases) {
        const std::array flaps{sides[{from, to}], sides[{to, from}]};
        if (flaps[0] == nullptr || flaps[1] == nullptr) {
            continue;
        }
        CreaseHinge& hinge = hinges.emplace_back(CreaseHinge{.vertices = {from, to}, .angle = angle});
        double bending = 0;
        double heights = 0;
        for (int i = 0; i < 2; ++i) {
            const auto [a, b, c] = flaps[i]->corners;
            const Apex apex = apex_over(*flaps[i], from, to);
            hinge.vertices[2 + i] = a + b + c - from - to;
            hinge.levers[i] = (Spot(apex.foot - 1, -apex.foot, 1 - i, i) / apex.height).cast<float>();
            bending += cloth.fabrics[flaps[i]->fabric].bending * apex.side.norm();
            heights += apex.height;
        }
        hinge.stiffness = static_cast<float>(firmness * bending / heights);
    }
    return hinges;
}

}  // namespace toile::draping
