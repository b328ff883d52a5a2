#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "toile/core/math.h"

namespace toile {

inline constexpr int max_influences = 8;

/// The joints that move one vertex, heaviest first. The weights sum to 1; unused places hold joint 0 and weight 0.
struct Influences {
    static constexpr bool packed = true;

    std::array<std::uint16_t, max_influences> joints{};
    std::array<float, max_influences> weights{};

    /// 0 where the joint has no hold.
    [[nodiscard]] float weight_of(int joint) const;
    bool operator==(const Influences&) const = default;
};

/// One for each vertex.
using Weights = std::vector<Influences>;

/// Sums the shares of each joint, keeps the eight largest, and scales them to sum to 1. Some share must be positive.
[[nodiscard]] Influences make_influences(std::span<const std::pair<int, float>> shares);

/// The same holds, each passed on to the joint `heirs[joint]`.
[[nodiscard]] Influences renumbered(const Influences& influences, std::span<const int> heirs);

/// Linear blend skinning of one point. A palette holds `model_from_joint * joint_from_bind` for each joint.
[[nodiscard]] Vec3 skin_point(const Vec3& position, const Influences& influences, std::span<const Affine> palette);

/// The same for every vertex.
[[nodiscard]] std::vector<Vec3> skin_points(std::span<const Vec3> positions, const Weights& weights,
                                            std::span<const Affine> palette);

}  // namespace toile
