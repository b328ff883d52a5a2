#include "toile/scene/members.h"

#include <algorithm>

namespace toile {
namespace {

/// How far along a line of any speed it enters a box; nothing if it misses.
std::optional<float> entry_into(const Box& box, const Vec3& origin, const Vec3& direction) {
    const Eigen::Array3f low = (box.min() - origin).array() / direction.array();
    const Eigen::Array3f high = (box.max() - origin).array() / direction.array();
    const float entry = std::max(low.min(high).maxCoeff(), 0.0F);
    return entry <= low.max(high).minCoeff() ? std::optional(entry) : std::nullopt;
}

}  // namespace

std::optional<MemberHit> cast_ray(const PlacedCrowd& placed, const Ray& ray) {
    const Crowd& crowd = *placed.crowd;
    const Affine model_from_world = placed.world_from_model.inverse();
    const Vec3 origin = model_from_world * ray.origin;
    const Vec3 direction = model_from_world.linear() * ray.direction;
    std::vector<std::pair<float, int>> candidates;
    for (int member = 0; member < crowd.size(); ++member) {
        const Vec3 root = member_moment(crowd, member, placed.time).root;
        if ((root - origin).cross(direction).norm() < crowd.loops[member].reach * direction.norm()) {
            if (const auto entry = entry_into(member_bounds(crowd, member, placed.time), origin, direction)) {
                candidates.emplace_back(*entry, member);
            }
        }
    }
    std::ranges::sort(candidates);

    std::optional<MemberHit> first;
    for (const auto& [entry, member] : candidates) {
        if (first && first->hit.distance < entry) {
            break;
        }
        Figure figure = member_figure(crowd, member);
        figure.surfaces.resize(1);
        const Drawable skin = member_drawables(placed, member, std::move(figure)).front();
        const auto hit = cast_ray(*skin.surface.mesh.topology, skin.world_positions(), ray);
        if (hit && (!first || hit->distance < first->hit.distance)) {
            first = {member, *hit};
        }
    }
    return first;
}

}  // namespace toile
