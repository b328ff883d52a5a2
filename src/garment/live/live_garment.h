#pragma once

#include <span>
#include <vector>

#include "live/coarse_cloth.h"
#include "toile/garment/live.h"

namespace toile {

/// A vertex that stays on its side of another garment of the outfit.
struct LayerGuard {
    Index vertex = 0;
    Index garment = 0;
    Index near = 0;  ///< a vertex of that garment
    float gap = 0;   ///< the least that it keeps from it, on whichever side it is
};

/// One garment, sorted into regions. Arrays with no comment have an item for each vertex.
struct LiveGarment {
    LiveGarment(const Drape& drape, const SkinParts& skin, const Surface& body, std::span<const Drape> beneath,
                const LimbCapsules& limbs);

    GarmentLie lie;
    Surface surface;  ///< as it is skinned
    std::vector<LiveRegion> regions;
    std::vector<Index> moving;  ///< those that are not tight
    std::vector<float> floating_shares;
    std::vector<float> play;  ///< how far it can sway
    std::vector<Vec3> axes;   ///< along its limb, the way in which it cannot sway
    std::vector<float> least_gaps;
    std::vector<SkinGuard> skin_guards;  ///< whose corners all move
    std::vector<LayerGuard> over;        ///< of garments beneath
    std::vector<LayerGuard> under;       ///< of garments above
    std::optional<CoarseCloth> coarse;
};

/// The side that a garment faces at each vertex, with its small wrinkles left out.
[[nodiscard]] std::vector<Vec3> broad_normals(const GarmentLie& lie, std::span<const Vec3> positions);

/// Fills in `over` and `under`.
void guard_layers(std::span<LiveGarment> garments, std::span<const Drape> worn);

}  // namespace toile
