#include "live/limb_capsules.h"

#include "toile/core/quantile.h"

namespace toile {

LimbCapsules::LimbCapsules(const SkinParts& skin, const Weights& weights) {
    const auto vertices_where = [&](const auto& wanted) {
        std::vector<Index> found;
        for (Index v = 0; v < skin.positions.size(); ++v) {
            if (wanted(skin.positions[v], skin.limbs[v])) {
                found.push_back(v);
            }
        }
        return found;
    };
    const auto box_of = [&](std::span<const Index> vertices) {
        Box box;
        for (const Index v : vertices) {
            box.extend(skin.positions[v]);
        }
        return box;
    };
    for (const auto part : {LimbShares::l_arm, LimbShares::r_arm}) {
        const auto arm = vertices_where([&](const Vec3& /*at*/, const LimbShares& in) { return in[part] > 0.5F; });
        if (!arm.empty()) {
            const Box box = box_of(arm);
            const Vec3 axis = box.sizes().cwiseProduct(Vec3(part == LimbShares::l_arm ? 1 : -1, -1, 1)).normalized();
            const float middle = axis.dot(box.center());
            add_chain(skin, weights, arm, axis, middle - 0.1F * box.sizes().norm(), middle + 0.36F * box.sizes().norm(),
                      4);
        }
    }
    first_leg_ = links_.size();
    const Box body = bounds(skin.positions);
    const float ankle = std::lerp(body.min().y(), skin.crotch, 0.11F);
    for (const float side : {1.0F, -1.0F}) {
        const auto on_side = [&](const Vec3& at) { return side * (at.x() - body.center().x()) > 0; };
        const auto leg =
            vertices_where([&](const Vec3& at, const LimbShares& in) { return on_side(at) && in.arms() < 0.1F; });
        add_chain(skin, weights, leg, Vec3::UnitY(), skin.crotch + 0.06F, ankle + 0.02F, 9);
        const auto foot =
            vertices_where([&](const Vec3& at, const LimbShares& /*in*/) { return on_side(at) && at.y() < ankle; });
        const Box box = box_of(foot);
        add_chain(skin, weights, foot, Vec3::UnitZ(), box.min().z() + 0.04F, box.max().z() - 0.04F, 2);
    }
}

void LimbCapsules::add_chain(const SkinParts& skin, const Weights& weights, std::span<const Index> limb,
                             const Vec3& axis, float from, float to, int count) {
    const std::size_t first = rings_.size();
    for (int station = 0; station < count; ++station) {
        const float place = std::lerp(from, to, static_cast<float>(station) / static_cast<float>(count - 1));
        std::vector<Index> slice;
        std::vector<std::pair<int, float>> shares;
        Box box;
        for (const Index v : limb) {
            if (std::abs(axis.dot(skin.positions[v]) - place) < 0.02F) {
                slice.push_back(v);
                box.extend(skin.positions[v]);
                for (int i = 0; i < max_influences; ++i) {
                    shares.emplace_back(weights[v].joints[i], weights[v].weights[i]);
                }
            }
        }
        if (slice.empty()) {
            continue;
        }
        Ring ring{.centre = box.center(), .influences = make_influences(shares)};
        std::vector<float> radii(slice.size());
        std::ranges::transform(slice, radii.begin(),
                               [&](Index v) { return axis.cross(skin.positions[v] - ring.centre).norm(); });
        ring.radius = quantile(std::move(radii), 0.8F);
        for (const Vec3& across : {axis.unitOrthogonal(), axis.cross(axis.unitOrthogonal())}) {
            const auto [low, high] =
                std::ranges::minmax(slice, {}, [&](Index v) { return across.dot(skin.positions[v]); });
            ring.seeds.insert(ring.seeds.end(), {low, high});
        }
        if (rings_.size() > first) {
            links_.push_back(rings_.size() - 1);
        }
        rings_.push_back(std::move(ring));
    }
}

std::vector<LimbCapsule> LimbCapsules::posed(std::span<const Affine> palette, const Affine& world_from_body) const {
    const auto centre_of = [&](const Ring& ring) -> Vec3 {
        return world_from_body * (palette.empty() ? ring.centre : skin_point(ring.centre, ring.influences, palette));
    };
    std::vector<LimbCapsule> capsules(links_.size());
    std::ranges::transform(links_, capsules.begin(), [&](std::size_t r) {
        return LimbCapsule{centre_of(rings_[r]), centre_of(rings_[r + 1]), rings_[r].radius, rings_[r + 1].radius};
    });
    return capsules;
}

}  // namespace toile
