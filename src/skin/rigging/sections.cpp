#include "rigging/sections.h"

#include <algorithm>
#include <array>
#include <utility>

namespace toile::bind {

CrossSection cross_section(const Solid& solid, const Vec3& point, const Vec3& axis) {
    constexpr int spokes = 16;
    if (axis.isZero()) {
        return {point};
    }
    CrossSection section{point};
    for (int round = 0; round < 4; ++round) {
        std::array<Vec3, spokes> directions;
        std::array<float, spokes> reaches{};
        for (int k = 0; k < spokes; ++k) {
            directions[k] = turn(2 * pi * static_cast<float>(k) / spokes, axis) * axis.unitOrthogonal();
            reaches[k] = solid.way_out({section.centre, directions[k]}).value_or(0);
        }
        auto sorted = reaches;
        std::ranges::sort(sorted);
        if (sorted[spokes / 4] == 0) {
            break;
        }
        section.radius = section.widest = 0;
        for (int k = 0; k < spokes; ++k) {
            const float reach = reaches[k] > 0 ? std::min(reaches[k], 1.8F * sorted[spokes / 2]) : sorted[spokes / 2];
            section.centre += 1.3F * reach / spokes * directions[k];
            section.radius += reach / spokes;
            section.widest = std::max(section.widest, reaches[k] + reaches[(k + spokes / 2) % spokes]);
        }
    }
    return section;
}

bool is_symmetric(const Solid& solid, const Plane& plane, float tolerance) {
    float area = 0;
    float astray = 0;
    for (Index node = 0; node < solid.graph->size(); node += solid.graph->size() / 3000 + 1) {
        area += solid.areas[node];
        astray +=
            solid.tree.nearest(mirror_image(solid.place(node), plane), tolerance * solid.size) ? 0 : solid.areas[node];
    }
    return astray <= 0.02F * area;
}

Trail::Trail(std::vector<Vec3> points) : points_(std::move(points)), lengths_{0} {
    for (int round = 0; round < 4; ++round) {
        const std::vector<Vec3> before = points_;
        for (std::size_t i = 1; i + 1 < points_.size(); ++i) {
            points_[i] = (before[i - 1] + 2 * before[i] + before[i + 1]) / 4;
        }
    }
    for (std::size_t i = 1; i < points_.size(); ++i) {
        lengths_.push_back(lengths_.back() + (points_[i] - points_[i - 1]).norm());
    }
}

Vec3 Trail::at(float share) const {
    const float along = std::max(share, 0.0F) * length();
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(lengths_, along) - lengths_.begin());
    if (next == points_.size()) {
        return points_.back();
    }
    const float part = (along - lengths_[next - 1]) / (lengths_[next] - lengths_[next - 1]);
    return points_[next - 1] + part * (points_[next] - points_[next - 1]);
}

}  // namespace toile::bind
