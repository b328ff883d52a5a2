#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "toile/view/offscreen.h"

namespace toile::testing {

/// The greatest distance between two points of the same number; infinite if the lists differ in length or hold a NaN.
inline float farthest_apart(std::span<const Vec3> a, std::span<const Vec3> b) {
    float farthest = a.size() == b.size() && !a.empty() ? 0 : INFINITY;
    for (std::size_t v = 0; v < std::min(a.size(), b.size()); ++v) {
        const float distance = (a[v] - b[v]).norm();
        farthest = std::isnan(distance) ? INFINITY : std::max(farthest, distance);
    }
    return farthest;
}

/// A ball of `rings` by twice as many quads, with UVs, open by a pinhole at each pole.
inline Drawable ball(const Vec3& centre, float radius, Index rings = 32) {
    Topology topology;
    std::vector<Vec3> positions;
    const Index around = 2 * rings;
    for (Index r = 0; r <= rings; ++r) {
        for (Index a = 0; a < around; ++a) {
            const float rise = 0.999F * pi * (static_cast<float>(r) / rings - 0.5F);
            const float heading = 2 * pi * a / around;
            const Vec3 out(std::cos(rise) * std::sin(heading), std::sin(rise), std::cos(rise) * std::cos(heading));
            positions.emplace_back(centre + radius * out);
            if (r < rings) {
                const Index next = (a + 1) % around;
                const auto uv = [&](Index u, Index v) { return Vec2(1.0F * u / around, 1.0F * v / rings); };
                topology.add_face(
                    std::array{r * around + a, r * around + next, (r + 1) * around + next, (r + 1) * around + a},
                    std::array{uv(a, r), uv(a + 1, r), uv(a + 1, r + 1), uv(a, r + 1)});
            }
        }
    }
    return {.object = 1,
            .surface = {.mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)}}};
}

/// Binds what is above `height` to joint 1 and the rest to joint 0, which both stand still.
inline void bind_halves(Drawable& drawable, float height) {
    Weights weights;
    for (const Vec3& position : drawable.surface.mesh.positions.to_vector()) {
        weights.push_back({.joints = {static_cast<std::uint16_t>(position.y() > height)}, .weights = {1}});
    }
    drawable.surface.weights = std::make_shared<const Weights>(weights);
    drawable.deformation.palette = std::make_shared<const std::vector<Affine>>(2, Affine::Identity());
}

}  // namespace toile::testing
