#include "canvas_output/binding.h"

#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

/// A vertex of the bound surface, on a triangle of the skin.
struct Anchor {
    Index vertex = 0;
    Triangle corners{};
    Vec3 shares = Vec3::Zero();
};

Morphs carried(const Morphs& morphs, std::span<const Anchor> anchors) {
    Morphs all;
    for (const Morph& morph : morphs) {
        Morph& own = all.emplace_back(Morph{morph.name});
        for (const Anchor& anchor : anchors) {
            Vec3 offset = Vec3::Zero();
            for (int k = 0; k < 3; ++k) {
                const auto at = std::ranges::lower_bound(morph.vertices, anchor.corners[k]);
                if (at != morph.vertices.end() && *at == anchor.corners[k]) {
                    offset += anchor.shares[k] * morph.offsets[at - morph.vertices.begin()];
                }
            }
            if (!offset.isZero(0)) {
                own.vertices.push_back(anchor.vertex);
                own.offsets.push_back(offset);
            }
        }
    }
    return all;
}

bool moves_nothing(const Morph& morph) {
    return morph.vertices.empty();
}

Influences weights_at(const Anchor& anchor, const Weights& weights) {
    std::vector<std::pair<int, float>> shares;
    for (int k = 0; k < 3; ++k) {
        const Influences& corner = weights[anchor.corners[k]];
        for (int place = 0; place < max_influences; ++place) {
            if (const float share = anchor.shares[k] * corner.weights[place]; share > 0) {
                shares.emplace_back(corner.joints[place], share);
            }
        }
    }
    return make_influences(shares);
}

}  // namespace

SkinBinder::SkinBinder(std::span<const Drawable> skin) : skin_(skin) {
    std::vector<Vec3> positions;
    std::vector<Triangle> numbered;
    for (std::size_t index = 0; index < skin.size(); ++index) {
        const Surface& surface = skin[index].surface;
        if (!surface.weights) {
            continue;
        }
        const auto first = static_cast<Index>(positions.size());
        std::ranges::copy(surface.mesh.positions.to_vector(), std::back_inserter(positions));
        for (const Triangle& triangle : triangulate(*surface.mesh.topology)) {
            triangles_.emplace_back(index, triangle);
            numbered.push_back({first + triangle[0], first + triangle[1], first + triangle[2]});
        }
    }
    tree_.emplace(positions, numbered);
}

void SkinBinder::bind(Surface& surface) const {
    std::map<std::size_t, std::vector<Anchor>> anchors;
    Weights weights;
    for (Index v = 0; v < surface.mesh.positions.size(); ++v) {
        const TrianglePoint nearest = *tree_->nearest(surface.mesh.positions[v]);
        const auto& [drawable, corners] = triangles_[nearest.triangle];
        anchors[drawable].push_back({v, corners, nearest.shares});
        weights.push_back(weights_at(anchors[drawable].back(), *skin_[drawable].surface.weights));
    }
    surface.weights = std::make_shared<const Weights>(std::move(weights));
    Morphs morphs;
    for (const auto& [drawable, own] : anchors) {
        const Surface& skin = skin_[drawable].surface;
        surface.joint_from_bind = skin.joint_from_bind;
        if (skin.morphs) {
            std::ranges::remove_copy_if(carried(*skin.morphs, own), std::back_inserter(morphs), moves_nothing);
        }
        for (const auto& region : skin.fixes) {
            const Morphs shapes = region->fixes.size() > 0 ? carried(*region->fixes.shapes(), own) : Morphs();
            if (!std::ranges::all_of(shapes, moves_nothing)) {
                auto copy = std::make_shared<FixRegion>(*region);
                copy->fixes = FixSet(region->fixes.turns(), shapes);
                surface.fixes.push_back(std::move(copy));
            }
        }
    }
    surface.morphs = morphs.empty() ? nullptr : std::make_shared<const Morphs>(std::move(morphs));
}

}  // namespace toile
