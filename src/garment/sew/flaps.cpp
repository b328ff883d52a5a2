#include "sew/flaps.h"

#include <map>
#include <set>

#include "toile/cloth/crossings.h"
#include "toile/core/disjoint_sets.h"
#include "toile/garment/geometry.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sewing {
namespace {

/// Further than this, a flap might be put through the cloth that it is to lie on.
constexpr float furthest_turn = radians(140);

using SideOwners = std::map<std::array<Index, 2>, Index>;

/// A crease on a flap's edge, and how far the flap has yet to turn about it.
struct Pivot {
    Vec3 from;
    Vec3 to;
    float turn = 0;
    bool outwards = false;
    float reach = 1;  ///< the share of its width that the flap is given
};

DisjointSets regions_of(const SewnGarment& garment, const SideOwners& owners) {
    std::set<std::array<Index, 2>> creased;
    for (const auto& [from, to, angle] : garment.creases) {
        creased.insert({{from, to}, {to, from}});
    }
    DisjointSets regions(garment.triangles.size());
    for (const auto& [side, triangle] : owners) {
        if (const auto twin = owners.find({side[1], side[0]}); twin != owners.end() && !creased.contains(side)) {
            regions.join(triangle, twin->second);
        }
    }
    return regions;
}

/// Each pivot would put the point somewhere; the nearest count most.
Vec3 turned(const Vec3& point, std::span<const Pivot> pivots) {
    Vec3 sum = Vec3::Zero();
    float weights = 0;
    for (const Pivot& pivot : pivots) {
        const Vec3 foot = pivot.from + nearest_along(pivot.from, pivot.to, point) * (pivot.to - pivot.from);
        const float weight = 1 / std::pow(100 * (point - foot).norm() + 0.01F, 6.0F);
        sum +=
            weight * (foot + turn(-pivot.turn, (pivot.to - pivot.from).normalized()) * (pivot.reach * (point - foot)));
        weights += weight;
    }
    return sum / weights;
}

/// It is narrowed wherever it would pass through the rest, and soon spreads again. Turned less, it would spring back.
void turn_flap(const std::set<Index>& vertices, std::span<const Triangle> own, std::span<const Triangle> rest,
               std::span<Pivot> pivots, std::vector<Vec3>& positions) {
    const std::vector<Vec3> start = positions;
    const std::vector<TrianglePair> crossed_before = crossings(start, own, start, rest);
    for (int trial = 0; trial < 8; ++trial) {
        for (const Index v : vertices) {
            positions[v] = turned(start[v], pivots);
        }
        std::vector<TrianglePair> crossed = crossings(positions, own, positions, rest);
        std::erase_if(crossed,
                      [&](const TrianglePair& pair) { return std::ranges::binary_search(crossed_before, pair); });
        if (crossed.empty()) {
            return;
        }
        for (Pivot& pivot : pivots) {
            float nearest = 1;
            for (const TrianglePair& pair : crossed) {
                nearest = std::min(nearest, (positions[own[pair[0]][0]] - pivot.from).norm());
            }
            pivot.reach *= 1 - 0.2F * smoothstep(0.12F, 0.05F, nearest);
        }
    }
}

}  // namespace

std::vector<Crease> sewing_creases(const CutPieces& cut) {
    const Pattern& pattern = cut.garment.pattern;
    std::set<Index> pleated;
    for (const Seam& seam : pattern.seams) {
        if (seam.kind == SeamKind::pleat) {
            pleated.insert(piece_index(pattern, seam.first.front().piece));
        }
    }
    std::vector<Crease> creases = cut.garment.creases;
    std::erase_if(creases, [&](const Crease& crease) { return !pleated.contains(cut.piece_of[crease.from]); });
    return creases;
}

void turn_flaps(Drape& drape) {
    const SewnGarment& garment = *drape.garment;
    const std::vector<Triangle> triangles = triangles_of(garment);
    SideOwners owners;
    for (Index t = 0; t < triangles.size(); ++t) {
        for (int i = 0; i < 3; ++i) {
            owners[{triangles[t][i], triangles[t][(i + 1) % 3]}] = t;
        }
    }
    DisjointSets regions = regions_of(garment, owners);
    std::map<Index, std::set<Index>> members;
    for (Index t = 0; t < triangles.size(); ++t) {
        members[regions.group_of(t)].insert(triangles[t].begin(), triangles[t].end());
    }

    std::vector<Vec3> positions = drape.positions.to_vector();
    const auto normal = [&](Index t) -> Vec3 {
        const auto [a, b, c] = triangles[t];
        return (positions[b] - positions[a]).cross(positions[c] - positions[a]).normalized();
    };
    std::map<Index, std::vector<Pivot>> flaps;
    for (const Crease& crease : garment.creases) {
        for (const auto& [from, to] : {std::pair(crease.from, crease.to), std::pair(crease.to, crease.from)}) {
            const auto own = owners.find({from, to});
            const auto other = owners.find({to, from});
            if (own == owners.end() || other == owners.end() ||
                4 * members[regions.group_of(own->second)].size() > members[regions.group_of(other->second)].size()) {
                continue;
            }
            const Vec3 axis = (positions[to] - positions[from]).normalized();
            const Vec3 a = normal(own->second);
            const Vec3 b = normal(other->second);
            const float sense = std::copysign(1.0F, crease.angle);
            const float so_far = sense * std::atan2(a.cross(b).dot(axis), a.dot(b));
            const float lack = std::min(std::abs(crease.angle), furthest_turn) - (so_far < -pi / 2 ? pi : so_far);
            flaps[regions.group_of(own->second)].push_back(
                {positions[from], positions[to], sense * std::max(lack, 0.0F), sense < 0});
        }
    }
    SewnGarment layered = garment;
    for (auto& [region, pivots] : flaps) {
        std::vector<Triangle> own;
        std::vector<Triangle> rest;
        for (Index t = 0; t < triangles.size(); ++t) {
            const bool on_flap = regions.group_of(t) == region;
            (on_flap ? own : rest).push_back(triangles[t]);
            layered.triangles[t].layer |= on_flap && pivots.front().outwards ? 1 : 0;
        }
        const auto far_to_go =
            std::ranges::count_if(pivots, [](const Pivot& pivot) { return std::abs(pivot.turn) > radians(60); });
        if (4 * static_cast<std::size_t>(far_to_go) > pivots.size()) {
            turn_flap(members[region], own, rest, pivots, positions);
        }
    }
    drape = {std::make_shared<const SewnGarment>(std::move(layered)), ChunkedArray<Vec3>(positions)};
}

}  // namespace toile::sewing
