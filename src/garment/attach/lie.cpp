#include "attach/lie.h"

#include <tbb/parallel_for.h>

#include "toile/core/disjoint_sets.h"

namespace toile {
namespace {

constexpr float rival_reach = 0.07F;

/// 1 for each part that a piece in this zone can lie on. A bodice may be cut in one with its sleeves.
LimbShares parts_within(BodyZone zone) {
    switch (zone) {
        case BodyZone::legs:
            return {1, 0, 0, 1, 1};
        case BodyZone::neck:
        case BodyZone::head:
            return {1, 0, 0, 0, 0};
        case BodyZone::l_arm:
            return {1, 1, 0, 0, 0};
        case BodyZone::r_arm:
            return {1, 0, 1, 0, 0};
        case BodyZone::l_leg:
            return {1, 0, 0, 1, 0};
        case BodyZone::r_leg:
            return {1, 0, 0, 0, 1};
        case BodyZone::trunk:
            break;
    }
    return LimbShares::Ones();
}

std::vector<LimbShares> allowed_parts(const SewnGarment& garment) {
    std::vector<LimbShares> allowed(garment.vertex_count, LimbShares::Zero());
    for (const ClothTriangle& triangle : garment.triangles) {
        LimbShares parts = LimbShares::Ones();
        if (!garment.pattern.pieces.empty()) {
            const std::optional<PiecePlace>& place = garment.pattern.pieces[triangle.fabric].place;
            parts = place && !place->by_hand ? parts_within(place->zone) : parts;
        }
        for (const Index v : triangle.corners) {
            allowed[v] = allowed[v].cwiseMax(parts);
        }
    }
    return allowed;
}

/// The part that each vertex goes round. Each votes for the nearest skin that its wrong side faces, and the votes are
/// pooled over the mesh, so that a fold which happens to face a hand or the other leg is outvoted.
std::vector<LimbShares> voted_parts(const GarmentLie& lie, const SkinParts& skin, std::span<const Vec3> normals,
                                    std::span<const LimbShares> allowed) {
    Matrix votes(lie.positions.size(), 5);
    std::vector<float> lengths(lie.positions.size());
    tbb::parallel_for(Index{0}, static_cast<Index>(lie.positions.size()), [&](Index v) {
        const Vec3& point = lie.positions[v];
        const auto within = [&](Index t) { return skin.limbs[skin.triangles[t][0]].dot(allowed[v]) > 0.5F; };
        const auto behind = [&](Index t) {
            const Index corner = skin.triangles[t][0];
            return skin.normals[corner].dot(normals[v]) > 0.1F &&
                   (point - skin.positions[corner]).dot(normals[v]) > -0.01F &&
                   (point - skin.positions[corner]).dot(skin.normals[corner]) > -0.01F && within(t);
        };
        std::optional<TrianglePoint> found = skin.tree.nearest(point, 0.12F, behind);
        lengths[v] = found ? 0.03F + found->distance : 0.5F;
        if (!found) {
            found = skin.tree.nearest(point, TriangleTree::anywhere, within);
        }
        votes.row(v) = at_shares(skin.limbs, skin.triangles[found.value().triangle], found->shares).cast<double>();
    });
    votes = FieldSmoother(lie.positions, lie.triangles, lengths)(votes);

    std::vector<LimbShares> parts(lie.positions.size());
    for (Index v = 0; v < parts.size(); ++v) {
        parts[v] = votes.row(v).transpose().cast<float>().cwiseMax(1e-6F).cwiseProduct(allowed[v]);
        parts[v] /= std::max(parts[v].sum(), 1e-9F);
    }
    return parts;
}

/// For each vertex, the one leg that it goes round, or else the trunk. Below the crotch, trousers fall into two
/// pieces that have a leg each, and a skirt does not.
std::vector<LimbShares::Part> trouser_legs(const GarmentLie& lie, std::span<const LimbShares> parts,
                                           std::span<const Vec3> normals, float below) {
    DisjointSets pieces(parts.size());
    const auto low = [&](Index v) { return lie.positions[v].y() < below; };
    for (Index v = 0; v < parts.size(); ++v) {
        for (const Index other : lie.rings[v]) {
            if (low(v) && low(other)) {
                pieces.join(v, other);
            }
        }
    }
    std::vector<LimbShares> sums(parts.size(), LimbShares::Zero());
    std::vector<Vec3> facings(parts.size(), Vec3::Zero());  // which cancel round a tube
    for (Index v = 0; v < parts.size(); ++v) {
        sums[pieces.group_of(v)] += parts[v];
        facings[pieces.group_of(v)] += normals[v].normalized();
    }
    std::vector<LimbShares::Part> legs(parts.size(), LimbShares::trunk);
    for (Index v = 0; v < parts.size(); ++v) {
        const LimbShares& sum = sums[pieces.group_of(v)];
        const bool tube = sum.sum() > 10 && facings[pieces.group_of(v)].norm() < 0.4F * sum.sum();
        for (const auto leg : {LimbShares::l_leg, LimbShares::r_leg}) {
            legs[v] = tube && sum[leg] > 0.8F * sum.sum() ? leg : legs[v];
        }
    }
    return legs;
}

/// Carries each leg's name up its cloth to the crotch.
void spread_upwards(std::vector<LimbShares::Part>& legs, const GarmentLie& lie, float crotch) {
    std::vector<Index> front;
    for (Index v = 0; v < legs.size(); ++v) {
        if (legs[v] != LimbShares::trunk) {
            front.push_back(v);
        }
    }
    for (std::size_t next = 0; next < front.size(); ++next) {
        const Index v = front[next];
        for (const Index other : lie.rings[v]) {
            if (legs[other] == LimbShares::trunk && lie.positions[other].y() < crotch) {
                legs[other] = legs[v];
                front.push_back(other);
            }
        }
    }
}

Index greatest_corner(const Triangle& corners, const Vec3& shares) {
    int corner = 0;
    shares.maxCoeff(&corner);
    return corners[corner];
}

}  // namespace

GarmentLie::GarmentLie(const Drape& drape, const SkinParts& skin)
    : positions(drape.positions.to_vector()),
      triangles(triangles_of(*drape.garment)),
      rings(positions.size(), triangles),
      anchors(positions.size()),
      nearest(positions.size()),
      gaps(positions.size()),
      sleeve(positions.size()),
      trouser(positions.size()),
      skirt(positions.size()),
      rivals(positions.size()) {
    std::vector<Vec3> normals = normals_about(positions, triangles);
    rings.blur(normals, 2);
    std::vector<LimbShares> parts = voted_parts(*this, skin, normals, allowed_parts(*drape.garment));

    // Shorts may end soon below the crotch, and the crotch of loose trousers may hang far below the body's.
    std::vector<LimbShares::Part> legs;
    for (const float drop : {0.04F, 0.1F, 0.2F}) {
        legs = trouser_legs(*this, parts, normals, skin.crotch - drop);
        if (std::ranges::count(legs, LimbShares::trunk) < std::ssize(legs)) {
            break;
        }
    }
    spread_upwards(legs, *this, skin.crotch);

    tbb::parallel_for(std::size_t{0}, positions.size(), [&](std::size_t v) {
        const Vec3& point = positions[v];
        LimbShares fitting = (parts[v].array() > 0.6F * parts[v].maxCoeff()).cast<float>().matrix();
        if (legs[v] != LimbShares::trunk) {
            fitting = LimbShares::Unit(LimbShares::trunk) + LimbShares::Unit(legs[v]);
        } else if (parts[v].arms() < 0.35F) {
            fitting = LimbShares(1, 0, 0, 1, 1);
        }
        const auto share_of = [&](Index t) { return skin.limbs[skin.triangles[t][0]].dot(fitting); };
        const TrianglePoint own =
            skin.tree.nearest(point, TriangleTree::anywhere, [&](Index t) { return share_of(t) > 0.3F; }).value();
        anchors[v] = {skin.triangles[own.triangle], own.shares, point - own.position};
        nearest[v] = greatest_corner(anchors[v].corners, own.shares);
        gaps[v] = own.distance;
        sleeve[v] = smoothstep(0.2F, 0.7F, parts[v].arms());
        trouser[v] = legs[v] == LimbShares::trunk ? 0 : 1;
        skirt[v] = (1 - trouser[v]) * (1 - sleeve[v]) * smoothstep(skin.crotch + 0.06F, skin.crotch - 0.03F, point.y());

        const Vec3& facing = skin.normals[nearest[v]];
        const auto opposite = [&](Index t) {
            const Index corner = skin.triangles[t][0];
            return skin.normals[corner].dot(facing) < 0.3F && (point - skin.positions[corner]).dot(facing) < 0.005F &&
                   (point - skin.positions[corner]).dot(skin.normals[corner]) > 0;
        };
        if (const auto rival = skin.tree.nearest(point, rival_reach, opposite)) {
            rivals[v] = greatest_corner(skin.triangles[rival->triangle], rival->shares);
        }
    });
    if (std::ranges::count(trouser, 1.0F) > std::ranges::count_if(skirt, [](float share) { return share > 0.99F; })) {
        std::ranges::fill(skirt, 0.0F);  // it is the seat of trousers
    }
    rings.blur(trouser, 4);
}

std::vector<SkinGuard> guards_of(const GarmentLie& lie, const SkinParts& skin) {
    const TriangleTree tree(lie.positions, lie.triangles);
    std::vector<SkinGuard> guards;
    for (Index s = 0; s < skin.positions.size(); ++s) {
        if (const auto over = tree.first_hit({skin.positions[s], skin.normals[s]}, 0.012F)) {
            guards.push_back({s, lie.triangles[over->triangle], over->shares, over->distance});
        }
    }
    return guards;
}

void lift_off(std::span<Vec3> points, std::span<const SkinGuard> guards, const SkinProbe& skin) {
    for (const auto& [s, corners, shares, gap] : guards) {
        const Vec3& normal = skin.normals[s];
        const float lack = std::min(gap, 0.002F) - (at_shares(points, corners, shares) - skin.positions[s]).dot(normal);
        for (int k = 0; k < 3 && lack > 0; ++k) {
            points[corners[k]] += std::min(lack, 0.005F) * shares[k] / shares.squaredNorm() * normal;
        }
    }
}

std::vector<LayerTie> layer_ties(std::span<const Vec3> positions, std::span<const Drape> beneath, float reach) {
    std::vector<LayerTie> ties;
    for (Index layer = 0; layer < beneath.size(); ++layer) {
        const std::vector<Vec3> under = beneath[layer].positions.to_vector();
        const std::vector<Triangle> triangles = triangles_of(*beneath[layer].garment);
        const TriangleTree tree(under, triangles);
        const std::vector<Vec3> normals = normals_about(under, triangles);
        for (Index v = 0; v < positions.size(); ++v) {
            if (const auto found = tree.nearest(positions[v], reach)) {
                const Vec3 normal = at_shares(normals, triangles[found->triangle], found->shares).normalized();
                if (std::abs((positions[v] - found->position).dot(normal)) >= 0.7F * found->distance) {
                    ties.push_back({v, layer, triangles[found->triangle], found->shares});
                }
            }
        }
    }
    return ties;
}

}  // namespace toile
