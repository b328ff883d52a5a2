#pragma once

#include <cmath>

#include "toile/skin/figure.h"

namespace toile::testing {

inline constexpr Index limb_around = 16;
inline constexpr Index limb_rings = 41;
inline constexpr float limb_radius = 0.05F;

/// Upright open tubes a metre long, one at each x, ring after ring. Each has a joint at its foot and one in its middle,
/// blended over the middle two fifths: "upper" and "lower", with l_ or r_ before them off the middle.
inline Figure limbs(const std::vector<float>& places = {0}) {
    Skeleton skeleton;
    Topology topology;
    std::vector<Vec3> positions;
    Weights weights;
    for (const float x : places) {
        const int upper = static_cast<int>(skeleton.joints.size());
        const std::string side = x > 0 ? "l_" : x < 0 ? "r_" : "";
        skeleton.joints.push_back({side + "upper", -1, {.translation = {x, 0, 0}}});
        skeleton.joints.push_back({side + "lower", upper, {.translation = {0, 0.5F, 0}}});
        for (Index ring = 0; ring < limb_rings; ++ring) {
            const float y = static_cast<float>(ring) / (limb_rings - 1);
            const float share = smoothstep(0.3F, 0.7F, y);
            for (Index a = 0; a < limb_around; ++a) {
                const float angle = 2 * pi * static_cast<float>(a) / limb_around;
                const auto here = static_cast<Index>(positions.size());
                const Index next = here - a + (a + 1) % limb_around;
                positions.emplace_back(x + limb_radius * std::cos(angle), y, limb_radius * std::sin(angle));
                weights.push_back(
                    make_influences(std::array{std::pair(upper, 1 - share), std::pair(upper + 1, share)}));
                if (ring > 0) {
                    topology.add_face(std::array{here, next, next - limb_around, here - limb_around});
                }
            }
        }
    }
    const Surface skin{.name = "skin",
                       .mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)},
                       .weights = std::make_shared<const Weights>(weights)};
    return {std::make_shared<const Skeleton>(skeleton), rest_pose(skeleton), {skin}};
}

}  // namespace toile::testing
