#include "attach/garment_skinning.h"

#include <algorithm>
#include <map>

namespace toile {
namespace {

Weights passed_weights(const GarmentLie& lie, const Weights& of_skin) {
    std::map<int, int> columns;  // by joint
    const auto each_share = [&](Index v, const auto& take) {
        for (int k = 0; k < 3; ++k) {
            const Influences& held = of_skin[lie.anchors[v].corners[k]];
            for (int i = 0; i < max_influences && held.weights[i] > 0; ++i) {
                take(held.joints[i], lie.anchors[v].shares[k] * held.weights[i]);
            }
        }
    };
    const auto count = static_cast<Index>(lie.positions.size());
    for (Index v = 0; v < count; ++v) {
        each_share(v, [&](int joint, float /*share*/) { columns.try_emplace(joint, columns.size()); });
    }
    Matrix own = Matrix::Zero(count, std::ssize(columns));
    std::vector<float> lengths(count);
    std::vector<float> loose(count);
    for (Index v = 0; v < count; ++v) {
        each_share(v, [&](int joint, float share) { own(v, columns[joint]) += share; });
        lengths[v] = std::min(0.01F + lie.gaps[v], 0.06F) + 0.04F * lie.skirt[v];
        loose[v] = std::max(smoothstep(0.008F, 0.025F, lie.gaps[v]), lie.skirt[v]);
    }
    const Matrix smooth = FieldSmoother(lie.positions, lie.triangles, lengths)(own);

    Weights weights(count);
    std::vector<std::pair<int, float>> shares;
    for (Index v = 0; v < count; ++v) {
        shares.clear();
        for (const auto& [joint, column] : columns) {
            if (const double share = std::lerp(own(v, column), smooth(v, column), double{loose[v]}); share > 1e-4) {
                shares.emplace_back(joint, static_cast<float>(share));
            }
        }
        weights[v] = make_influences(shares);
    }
    return weights;
}

FixSet passed_fixes(const GarmentLie& lie, const FixSet& of_skin, std::size_t skin_size) {
    Morphs shapes;
    shapes.reserve(of_skin.size());
    bool any = false;
    for (const Morph& shape : *of_skin.shapes()) {
        std::vector<Vec3> offsets(skin_size, Vec3::Zero());
        std::vector<Vec3> turns(skin_size, Vec3::Zero());
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            offsets[shape.vertices[i]] = shape.offsets[i];
            turns[shape.vertices[i]] = shape.normal_offsets.empty() ? Vec3::Zero() : shape.normal_offsets[i];
        }
        Morph& passed = shapes.emplace_back(Morph{.name = shape.name});
        for (Index v = 0; v < lie.anchors.size(); ++v) {
            const SkinAnchor& anchor = lie.anchors[v];
            const float share = smoothstep(0.06F, 0.015F, lie.gaps[v]) * (1 - lie.skirt[v]);
            if (const Vec3 offset = share * at_shares(offsets, anchor.corners, anchor.shares); !offset.isZero(1e-5F)) {
                passed.vertices.push_back(v);
                passed.offsets.push_back(offset);
                passed.normal_offsets.emplace_back(share * at_shares(turns, anchor.corners, anchor.shares));
                any = true;
            }
        }
    }
    return any ? FixSet(of_skin.turns(), shapes) : FixSet();
}

}  // namespace

void GarmentSkinning::bind(Surface& surface, const GarmentLie& lie, const Surface& skin) const {
    const std::scoped_lock lock(mutex_);
    if (!skin_weights_ || (skin_weights_ != skin.weights && *skin_weights_ != *skin.weights)) {
        weights_ = std::make_shared<const Weights>(passed_weights(lie, *skin.weights));
    }
    skin_weights_ = skin.weights;
    surface.weights = weights_;
    surface.joint_from_bind = skin.joint_from_bind;

    std::vector<float> mask(skin.dual_mask.empty() ? 0 : lie.anchors.size());
    for (Index v = 0; v < mask.size(); ++v) {
        mask[v] = std::min(at_shares(skin.dual_mask, lie.anchors[v].corners, lie.anchors[v].shares), 1.0F);
    }
    surface.dual_mask.assign(mask);

    surface.fixes.clear();
    fixes_.resize(skin.fixes.size());
    for (std::size_t r = 0; r < skin.fixes.size(); ++r) {
        FixRegion region = *skin.fixes[r];
        if (fixes_[r].of_skin.contents() != region.fixes.contents()) {
            fixes_[r] = {region.fixes, passed_fixes(lie, region.fixes, skin.mesh.positions.size())};
        }
        if (fixes_[r].of_garment.size() > 0) {
            region.fixes = fixes_[r].of_garment;
            surface.fixes.push_back(std::make_shared<const FixRegion>(std::move(region)));
        }
    }
}

}  // namespace toile
