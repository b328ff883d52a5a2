#pragma once

#include <span>
#include <vector>

#include "attach/skin_parts.h"

namespace toile {

/// A ball that moves along a line and changes its size.
struct LimbCapsule {
    Vec3 from = Vec3::Zero();
    Vec3 to = Vec3::Zero();
    float from_radius = 0;
    float to_radius = 0;

    [[nodiscard]] SkinGap gap(const Vec3& point) const {
        const float along = nearest_along(from, to, point);
        const Vec3 out = point - from - along * (to - from);
        const float apart = out.norm();
        return {apart - from_radius - along * (to_radius - from_radius), out / std::max(apart, 1e-9F)};
    }
};

/// The forearms and hands, and then the legs, as chains of capsules that just hold the skin.
class LimbCapsules {
public:
    LimbCapsules(const SkinParts& skin, const Weights& weights);

    /// In the bind pose, with an empty palette.
    [[nodiscard]] std::vector<LimbCapsule> posed(std::span<const Affine> palette, const Affine& world_from_body) const;

    [[nodiscard]] std::size_t first_leg() const { return first_leg_; }
    /// A few vertices of the skin round a capsule.
    [[nodiscard]] std::span<const Index> skin_about(std::size_t capsule) const { return rings_[links_[capsule]].seeds; }

private:
    struct Ring {
        Vec3 centre;
        float radius = 0;
        Influences influences;
        std::vector<Index> seeds;
    };

    /// Cuts a limb into `count` slices along `axis`, between two places on it.
    void add_chain(const SkinParts& skin, const Weights& weights, std::span<const Index> limb, const Vec3& axis,
                   float from, float to, int count);

    std::vector<Ring> rings_;
    std::vector<std::size_t> links_;  ///< each joins this ring to the next
    std::size_t first_leg_ = 0;
};

}  // namespace toile
