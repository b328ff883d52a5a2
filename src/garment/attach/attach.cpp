#include "toile/garment/attach.h"

#include <cmath>

#include "attach/garment_skinning.h"
#include "toile/core/error.h"

namespace toile {
namespace {

/// How much of a gap is kept, however the body changes. It rises with the gap, so folds and layers keep their order.
float kept_gap(float gap) {
    constexpr float most = 0.02F;
    return gap > 0 ? most * -std::expm1(-gap / most) : gap;
}

/// How far the trunk and legs have risen at each height, on average all the way round.
class LevelRise {
public:
    LevelRise(const SkinParts& skin, std::span<const Vec3> moved) {
        const Box box = bounds(skin.positions);
        bottom_ = box.min().y();
        step_ = box.sizes().y() / (bands - 1);
        std::array<Eigen::Vector3d, bands> sums;  // of weight, height and rise
        sums.fill(Eigen::Vector3d::Zero());
        for (Index v = 0; v < moved.size(); ++v) {
            const double y = skin.positions[v].y();
            const auto band = static_cast<int>(std::lround((y - bottom_) / step_));
            sums[band] += (1.001 - skin.limbs[v].arms()) * Eigen::Vector3d(1, y, moved[v].y() - y);
        }
        // A straight line through the bands nearby, each counting the same however finely it is meshed.
        for (int band = 0; band < bands; ++band) {
            Eigen::Matrix2d squares = 1e-9 * Eigen::Matrix2d::Identity();
            Eigen::Vector2d products = Eigen::Vector2d::Zero();
            for (int other = 0; other < bands; ++other) {
                if (sums[other][0] > 0) {
                    const Eigen::Vector2d at(1, (sums[other][1] / sums[other][0] - bottom_) / step_ - band);
                    const double weight = std::exp(-at[1] * at[1] / 4);
                    squares += weight * at * at.transpose();
                    products += weight * at * sums[other][2] / sums[other][0];
                }
            }
            rises_[band] = static_cast<float>((squares.inverse() * products)[0]);
        }
    }

    [[nodiscard]] float at(float height) const {
        const float place = std::clamp((height - bottom_) / step_, 0.0F, bands - 1.001F);
        const auto band = static_cast<int>(place);
        return std::lerp(rises_[band], rises_[band + 1], place - static_cast<float>(band));
    }

private:
    static constexpr int bands = 40;
    float bottom_;
    float step_;
    std::array<float, bands> rises_{};
};

}  // namespace

struct Attachment::Ties {
    Ties(const Drape& drape, const Figure& body, std::span<const Drape> beneath);

    [[nodiscard]] const Surface& skin_of(const Figure& body) const;
    [[nodiscard]] std::vector<Vec3> carried(std::span<const Vec3> moved) const;
    [[nodiscard]] std::vector<Vec3> pushes(std::span<const Vec3> points, const SkinProbe& probe,
                                           std::span<const Drape> beneath, std::vector<Index>& nearest) const;

    std::shared_ptr<const SewnGarment> garment;
    SkinParts skin;
    GarmentLie lie;
    FieldSmoother smoother;
    GarmentSkinning skinning;
    std::vector<float> level;       ///< how far each vertex rises with its level, and not with its anchor
    std::vector<float> own_gaps;    ///< the least that are kept: from the skin,
    std::vector<float> rival_gaps;  ///< from another limb, beyond the vertex's own gap,
    std::vector<LayerTie> layers;
    std::vector<float> layer_gaps;  ///< and from what is beneath
    std::vector<Index> layer_sizes;
    std::vector<SkinGuard> guards;
};

Attachment::Ties::Ties(const Drape& drape, const Figure& body, std::span<const Drape> beneath)
    : garment(drape.garment),
      skin(body),
      lie(drape, skin),
      layers(layer_ties(lie.positions, beneath, 0.04F)),
      guards(guards_of(lie, skin)) {
    const std::size_t count = lie.positions.size();
    const SkinProbe probe{skin.rings, skin.positions, skin.normals};
    std::vector<float> lengths(count);
    std::vector<float> hang(count);
    level.resize(count);
    own_gaps.resize(count);
    rival_gaps.resize(count);
    for (Index v = 0; v < count; ++v) {
        const Vec3& point = lie.positions[v];
        const float gap = lie.gaps[v];
        // Smoothing shrinks what a thin limb gains in girth, so it reaches less far there.
        const float on_limb = garment->rigid ? 1 : std::max(lie.sleeve[v], lie.trouser[v]);
        lengths[v] = std::lerp(std::min(0.008F + 1.2F * gap, 0.045F + 0.2F * gap), 0.005F + 0.4F * gap, on_limb);
        hang[v] = 1 + 9 * (1 - on_limb) * smoothstep(0.008F, 0.035F, gap);

        const SkinGap own = probe(point, lie.nearest[v]);
        const float resting = smoothstep(0.4F, 0.8F, std::abs(own.normal.y())) * smoothstep(0.05F, 0.02F, gap);
        const float hanging = smoothstep(skin.armpit, skin.armpit - 0.2F, point.y());
        level[v] = garment->rigid ? 0 : (1 - lie.sleeve[v]) * (1 - resting) * hanging;
        own_gaps[v] = kept_gap(own.gap);
        if (std::optional<Index>& rival = lie.rivals[v]) {
            const float beyond = probe(point, *rival).gap - own.gap;
            rival_gaps[v] = std::min(beyond, 0.15F * beyond);
        }
    }
    lie.rings.blur(level, 3);
    smoother = FieldSmoother(lie.positions, lie.triangles, lengths, hang);

    layer_gaps.reserve(layers.size());
    for (const LayerTie& tie : layers) {
        const Vec3 over = lie.positions[tie.vertex] - at_shares(beneath[tie.layer].positions, tie.corners, tie.shares);
        layer_gaps.push_back(kept_gap(over.dot(skin.normals[lie.nearest[tie.vertex]])));
    }
    layer_sizes.reserve(beneath.size());
    for (const Drape& under : beneath) {
        layer_sizes.push_back(under.garment->vertex_count);
    }
}

const Surface& Attachment::Ties::skin_of(const Figure& body) const {
    if (body.surfaces.empty() || !body.surfaces.front().weights ||
        body.surfaces.front().mesh.positions.size() != skin.positions.size()) {
        throw Error("the garment cannot follow a body of another template: sew it on that body");
    }
    return body.surfaces.front();
}

/// Each vertex moved as its anchor has. Loose cloth takes after its neighbours, and most after those it hangs from.
std::vector<Vec3> Attachment::Ties::carried(std::span<const Vec3> moved) const {
    const LevelRise rise(skin, moved);
    std::vector<Vec3> points = lie.positions;
    std::vector<Vec3> moves(points.size());
    for (Index v = 0; v < points.size(); ++v) {
        const SkinAnchor& anchor = lie.anchors[v];
        points[v].y() += rise.at(points[v].y());
        moves[v] = at_shares(moved, anchor.corners, anchor.shares) + anchor.offset - points[v];
        moves[v].y() *= 1 - level[v];
    }
    std::ranges::transform(points, smoother(moves), points.begin(), std::plus());
    return points;
}

/// What takes each vertex far enough from the skin, from a limb that has come near, and from the garments beneath.
std::vector<Vec3> Attachment::Ties::pushes(std::span<const Vec3> points, const SkinProbe& probe,
                                           std::span<const Drape> beneath, std::vector<Index>& nearest) const {
    std::vector<Vec3> pushes(points.size());
    for (Index v = 0; v < points.size(); ++v) {
        const SkinGap own = probe(points[v], nearest[v]);
        float out = std::max(own_gaps[v] - own.gap, 0.0F);
        Vec3 aside = Vec3::Zero();
        if (std::optional<Index> rival = lie.rivals[v]) {
            const SkinGap other = probe(points[v], *rival);
            const float facing = -other.normal.dot(own.normal);
            const float least = std::min(own_gaps[v], 0.1F * own_gaps[v] + 0.0005F);
            if (facing > 0.3F) {
                // Between two limbs, it stays nearer to its own.
                out = std::max(std::min(out, (other.gap - own.gap - rival_gaps[v]) / (1 + facing)), least - own.gap);
            }
            // In a crease that has closed, it slides out along its own side.
            const float lack = std::min(least, own_gaps[v] + rival_gaps[v]) - other.gap + facing * out;
            const Vec3 along = other.normal + facing * own.normal;
            if (lack > 0 && along.norm() > 0.2F) {
                aside = std::min(lack / along.norm(), 0.008F) * along.normalized();
            }
        }
        pushes[v] = out * own.normal + aside;
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const auto& [v, layer, corners, shares] = layers[i];
        if (layer < beneath.size() && beneath[layer].positions.size() == layer_sizes[layer]) {
            const Vec3& normal = probe.normals[nearest[v]];
            const float gap =
                (points[v] + pushes[v] - at_shares(beneath[layer].positions, corners, shares)).dot(normal);
            pushes[v] += std::max(layer_gaps[i] - gap, 0.0F) * normal;
        }
    }
    return pushes;
}

Attachment::Attachment(const Drape& drape, const Figure& body, std::span<const Drape> beneath)
    : ties_(std::make_shared<const Ties>(drape, body, beneath)) {}

std::span<const SkinAnchor> Attachment::anchors() const {
    return ties_->lie.anchors;
}

Drape Attachment::follow(const Figure& body, std::span<const Drape> beneath) const {
    const Ties& ties = *ties_;
    const std::vector<Vec3> moved = ties.skin_of(body).mesh.positions.to_vector();
    if (moved == ties.skin.positions && beneath.empty()) {
        return {ties.garment, ChunkedArray<Vec3>(ties.lie.positions)};
    }
    const std::vector<Vec3> normals = normals_about(moved, ties.skin.triangles);
    const SkinProbe probe{ties.skin.rings, moved, normals};

    std::vector<Vec3> points = ties.carried(moved);
    std::vector<Index> nearest = ties.lie.nearest;
    // Pushes are spread at first, so that they leave no dents.
    for (const int spread : {3, 1, 0, 0}) {
        lift_off(points, ties.guards, probe);
        std::vector<Vec3> pushes = ties.pushes(points, probe, beneath, nearest);
        ties.lie.rings.blur(pushes, spread);
        std::ranges::transform(points, pushes, points.begin(), std::plus());
    }

    return {ties.garment, ChunkedArray<Vec3>(points)};
}

void Attachment::bind(Surface& surface, const Figure& body) const {
    ties_->skinning.bind(surface, ties_->lie, ties_->skin_of(body));
}

}  // namespace toile
