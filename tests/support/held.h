#pragma once

#include <functional>
#include <string>

#include "toile/skin/deformation.h"

namespace toile::testing {

/// The exact distance from a solid with its middle at the origin; below 0 inside. `size` is from side to side, and a
/// cylinder stands along Y.
inline float distance_from(const std::string& shape, const Vec3& size, const Vec3& point) {
    if (shape == "sphere") {
        return point.norm() - size.x() / 2;
    }
    const Vec3 beyond =
        shape == "box" ? Vec3(point.cwiseAbs() - size / 2)
                       : Vec3(std::hypot(point.x(), point.z()) - size.x() / 2, std::abs(point.y()) - size.y() / 2, -1);
    return beyond.cwiseMax(0).norm() + std::min(beyond.maxCoeff(), 0.0F);
}

/// How near the skin comes to a solid: of the last two bones of each digit, from the thumb on, and last of the whole
/// hand. It is measured at the vertices and at the middles of edges.
inline std::array<float, 6> gaps_of_hand(const Figure& figure, const Pose& pose, char side,
                                         const std::function<float(const Vec3&)>& distance) {
    const Skeleton& skeleton = *figure.skeleton;
    std::vector<int> part(skeleton.joints.size(), -1);
    part[skeleton.joint(side + std::string("_radiocarpal"))] = 5;
    part[skeleton.joint(side + std::string("_metacarpophalangeal_1"))] = 0;
    for (int finger = 1; finger < 5; ++finger) {
        part[skeleton.joint(side + ("_carpal_proximal_interphalangeal_" + std::to_string(finger + 1)))] = finger;
    }
    for (std::size_t j = 1; j < part.size(); ++j) {
        part[j] = part[j] < 0 ? part[skeleton.joints[j].parent] : part[j];
    }
    const Surface& skin = figure.surfaces[0];
    const std::vector<Vec3> at = deformed_positions(skin, deformations(figure, pose).front());
    std::array<float, 6> gaps{1, 1, 1, 1, 1, 1};
    for (const Triangle& corners : triangulate(*skin.mesh.topology)) {
        for (int k = 0; k < 3; ++k) {
            if (const int own = part[(*skin.weights)[corners[k]].joints[0]]; own >= 0) {
                const Vec3& point = at[corners[k]];
                const float gap = std::min(distance(point), distance((point + at[corners[(k + 1) % 3]]) / 2));
                gaps[own] = std::min(gaps[own], gap);
                gaps[5] = std::min(gaps[5], gap);
            }
        }
    }
    return gaps;
}

}  // namespace toile::testing
