#pragma once

#include <optional>
#include <span>
#include <vector>

#include "attach/skin_parts.h"
#include "toile/garment/attach.h"

namespace toile {

/// How a garment lies on a body. Each array but `triangles` has an item for each vertex of the garment.
struct GarmentLie {
    GarmentLie(const Drape& drape, const SkinParts& skin);

    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    VertexRings rings;
    std::vector<SkinAnchor> anchors;
    std::vector<Index> nearest;  ///< the corner of its anchor that has the greatest share
    std::vector<float> gaps;     ///< the length of its anchor's offset
    std::vector<float> sleeve;   ///< from 0 to 1: how far it goes round an arm,
    std::vector<float> trouser;  ///< round one leg,
    std::vector<float> skirt;    ///< or round both legs, below the seat
    /// The nearest vertex of another limb, or across a crease, where it faces one nearby.
    std::vector<std::optional<Index>> rivals;
};

/// A vertex of the skin that could come through the middle of a triangle just over it.
struct SkinGuard {
    Index skin = 0;
    Triangle corners{};
    Vec3 shares = Vec3::Zero();
    float gap = 0;
};

[[nodiscard]] std::vector<SkinGuard> guards_of(const GarmentLie& lie, const SkinParts& skin);

/// Lifts each guarded triangle off the skin, as that now lies.
void lift_off(std::span<Vec3> points, std::span<const SkinGuard> guards, const SkinProbe& skin);

/// A vertex of a garment that lies over a triangle of one beneath it.
struct LayerTie {
    Index vertex = 0;
    Index layer = 0;
    Triangle corners{};
    Vec3 shares = Vec3::Zero();
};

/// For each garment beneath, the vertices that are within `reach` of it and not beyond its edge.
[[nodiscard]] std::vector<LayerTie> layer_ties(std::span<const Vec3> positions, std::span<const Drape> beneath,
                                               float reach);

}  // namespace toile
