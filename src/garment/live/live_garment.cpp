#include "live/live_garment.h"

#include "attach/garment_skinning.h"

namespace toile {
namespace {

/// Up to this gap, a vertex has the skin's own weights.
constexpr float tight_gap = 0.008F;
constexpr float floating_gap = 0.05F;
/// A skirt hangs free from this far above the crotch.
constexpr float seat_height = 0.1F;
constexpr float layer_reach = 0.1F;

/// For each side, from the top of the arm to its tip.
std::array<Vec3, 2> arm_axes(const SkinParts& skin) {
    std::array<Vec3, 2> axes;
    for (const auto part : {LimbShares::l_arm, LimbShares::r_arm}) {
        Vec4 root = 1e-9F * Vec4::UnitW();
        Vec4 arm = root;
        for (Index v = 0; v < skin.positions.size(); ++v) {
            const float share = skin.limbs[v][part];
            root += share * (1 - share) * skin.positions[v].homogeneous();
            arm += share * skin.positions[v].homogeneous();
        }
        axes[part == LimbShares::l_arm ? 0 : 1] = (arm.hnormalized() - root.hnormalized()).normalized();
    }
    return axes;
}

/// Whether the skin is weighted so differently from the cloth over it, as at a joint, that skinning alone could bring
/// it through.
bool may_come_through(const SkinGuard& guard, const Influences& of_skin, const Weights& of_cloth) {
    constexpr float lever = 0.03F;  // how far two joints that share a vertex may move it apart
    float shared = 0;
    for (int i = 0; i < max_influences; ++i) {
        const auto weight_at = [&](int k) { return of_cloth[guard.corners[k]].weight_of(of_skin.joints[i]); };
        shared += std::min(of_skin.weights[i], guard.shares.dot(Vec3(weight_at(0), weight_at(1), weight_at(2))));
    }
    return lever * (1 - shared) > guard.gap;
}

}  // namespace

LiveGarment::LiveGarment(const Drape& drape, const SkinParts& skin, const Surface& body, std::span<const Drape> beneath,
                         const LimbCapsules& limbs)
    : lie(drape, skin), regions(lie.positions.size(), LiveRegion::tight) {
    const std::size_t count = lie.positions.size();
    Topology topology{.vertex_count = drape.garment->vertex_count};
    for (const Triangle& triangle : lie.triangles) {
        topology.add_face(triangle);
    }
    surface.mesh = {std::make_shared<const Topology>(std::move(topology)), drape.positions};
    GarmentSkinning().bind(surface, lie, body);

    std::vector<float> room = lie.gaps;
    lie.rings.blur(room, 8);
    const std::array<Vec3, 2> arms = arm_axes(skin);
    const SkinProbe probe{skin.rings, skin.positions, skin.normals};
    const bool has_skirt = std::ranges::max(lie.skirt) > 0.99F;
    std::vector<bool> floating(count, false);
    floating_shares.resize(count);
    play.resize(count);
    axes.resize(count);
    least_gaps.resize(count);
    for (Index v = 0; v < count && !drape.garment->rigid; ++v) {
        const Vec3& point = lie.positions[v];
        const bool hangs_free = lie.sleeve[v] + lie.trouser[v] < 0.1F && point.y() < skin.armpit - 0.1F;
        floating[v] = hangs_free && (room[v] > floating_gap || (has_skirt && point.y() < skin.crotch + seat_height));
        floating_shares[v] = floating[v] ? 1 : 0;
        regions[v] = lie.gaps[v] > tight_gap || lie.skirt[v] > 0 ? LiveRegion::loose : LiveRegion::tight;
        // What lies on the shoulders, as a collar or a hood does, has room but does not hang.
        const float hanging = std::max(lie.sleeve[v], smoothstep(skin.armpit + 0.05F, skin.armpit - 0.1F, point.y()));
        play[v] = hanging * std::clamp(0.7F * (room[v] - tight_gap), 0.0F, 0.04F);
        axes[v] = (lie.sleeve[v] * arms[point.x() > 0 ? 0 : 1] - (1 - lie.sleeve[v]) * Vec3::UnitY()).normalized();
        least_gaps[v] = std::min(probe(point, lie.nearest[v]).gap, 0.007F);
    }
    for (const Index v : drape.garment->held) {
        floating[v] = false;
        floating_shares[v] = 0;
        play[v] = 0;
    }
    if (!drape.garment->rigid) {
        skin_guards = guards_of(lie, skin);
    }
    for (const SkinGuard& guard : skin_guards) {
        if (may_come_through(guard, (*body.weights)[guard.skin], *surface.weights)) {
            for (const Index v : guard.corners) {
                regions[v] = LiveRegion::loose;
            }
        }
    }
    // Cloth that lies on other cloth has to be able to give way to it.
    for (const LayerTie& tie :
         layer_ties(lie.positions, drape.garment->rigid ? std::span<const Drape>() : beneath, 0.02F)) {
        regions[tie.vertex] = LiveRegion::loose;
    }

    lie.rings.blur(floating_shares, 4);
    std::vector<float> free(count);
    for (Index v = 0; v < count; ++v) {
        regions[v] = floating[v] ? LiveRegion::floating : regions[v];
        floating_shares[v] = floating[v] ? smoothstep(0.4F, 0.95F, floating_shares[v]) : 0;
        free[v] = regions[v] == LiveRegion::tight ? 0 : 1;
        if (regions[v] != LiveRegion::tight) {
            moving.push_back(v);
        }
    }
    lie.rings.blur(free, 3);
    for (Index v = 0; v < count; ++v) {
        play[v] *= smoothstep(0.5F, 1, free[v]);
    }
    std::erase_if(skin_guards, [&](const SkinGuard& guard) {
        return std::ranges::any_of(guard.corners, [&](Index v) { return regions[v] != LiveRegion::loose; });
    });
    if (std::ranges::count(floating, true) > 0) {
        // An outer layer lies farther from the legs, and nearer to the hands.
        const std::vector<LimbCapsule> capsules = limbs.posed({}, Affine::Identity());
        const float outer = 0.008F * static_cast<float>(beneath.size());
        std::vector<float> margins(capsules.size(), 0.02F + outer);
        std::fill_n(margins.begin(), limbs.first_leg(), 0.015F - outer);
        coarse.emplace(lie, floating, capsules, margins);
    }
}

std::vector<Vec3> broad_normals(const GarmentLie& lie, std::span<const Vec3> positions) {
    std::vector<Vec3> normals = normals_about(positions, lie.triangles);
    lie.rings.blur(normals, 1);
    for (Vec3& normal : normals) {
        normal.normalize();
    }
    return normals;
}

void guard_layers(std::span<LiveGarment> garments, std::span<const Drape> worn) {
    for (Index other = 0; other < garments.size() && garments.size() > 1; ++other) {
        const GarmentLie& lie = garments[other].lie;
        const std::vector<Vec3> normals = broad_normals(lie, lie.positions);
        const SkinProbe probe{lie.rings, lie.positions, normals};
        for (Index g = 0; g < garments.size(); ++g) {
            if (g == other) {
                continue;
            }
            LiveGarment& garment = garments[g];
            for (const LayerTie& tie : layer_ties(garment.lie.positions, worn.subspan(other, 1), layer_reach)) {
                Index near = tie.corners[0];
                const float gap = (g > other ? 1.0F : -1.0F) * probe(garment.lie.positions[tie.vertex], near).gap;
                const bool same_limb = std::abs(garment.lie.sleeve[tie.vertex] - lie.sleeve[near]) < 0.6F;
                if (garment.regions[tie.vertex] != LiveRegion::tight && same_limb && gap > -0.003F) {
                    (g > other ? garment.over : garment.under)
                        .push_back({tie.vertex, other, near, std::min(gap, 0.006F)});
                }
            }
        }
    }
}

}  // namespace toile
