#include "attach/cloth_alone.h"

#include <fmt/format.h>

#include <map>

#include "toile/core/disjoint_sets.h"
#include "toile/mesh/point_tree.h"

namespace toile {
namespace {

/// Triangles that are connected.
struct MeshShell {
    Box box;
    float area = 0;
    float rim = 0;  ///< its length
    bool dropped = false;
};

/// For each vertex on a rim, its shortest edge along it.
std::map<Index, float> rim_vertices(const Cloth& cloth) {
    std::map<std::pair<Index, Index>, int> uses;
    for (const ClothTriangle& triangle : cloth.triangles) {
        for (int k = 0; k < 3; ++k) {
            ++uses[std::minmax(triangle.corners[k], triangle.corners[(k + 1) % 3])];
        }
    }
    std::map<Index, float> rim;
    for (const auto& [edge, count] : uses) {
        const float length = (cloth.positions[edge.first] - cloth.positions[edge.second]).norm();
        for (const Index end : {edge.first, edge.second}) {
            if (count == 1) {
                float& shortest = rim.try_emplace(end, length).first->second;
                shortest = std::min(shortest, length);
            }
        }
    }
    return rim;
}

/// A mannequin is as tall as the whole, and has no openings but its eyes and mouth. Its hair and nails go with it.
std::optional<Box> drop_solids(std::map<Index, MeshShell>& shells, const Box& all) {
    const auto is_solid = [](const MeshShell& shell) { return shell.rim < 0.5F * std::sqrt(shell.area); };
    std::optional<Box> wearer;
    for (const auto& [first, shell] : shells) {
        wearer = is_solid(shell) && shell.box.sizes().y() > 0.85F * all.sizes().y() ? shell.box : wearer;
    }
    const auto is_dropped = [&](const MeshShell& shell) {
        return is_solid(shell) || (wearer && shell.box.min().y() > wearer->max().y() - 0.13F * wearer->sizes().y());
    };
    if (std::ranges::all_of(shells, [&](const auto& entry) { return is_dropped(entry.second); })) {
        return std::nullopt;
    }
    for (auto& [first, shell] : shells) {
        shell.dropped = is_dropped(shell);
    }
    return wearer;
}

/// Returns how many vertices it moved.
int close_seams(std::vector<Vec3>& positions, const std::map<Index, float>& rim) {
    std::vector<Index> vertices;
    std::vector<Vec3> points;
    for (const auto& [v, shortest] : rim) {
        vertices.push_back(v);
        points.push_back(positions[v]);
    }
    if (points.empty()) {
        return 0;
    }
    const PointTree tree(points);
    DisjointSets groups(points.size());
    for (Index i = 0; i < points.size(); ++i) {
        for (const Index j : tree.neighbours(points[i], 4)) {
            if ((points[i] - points[j]).norm() < 0.45F * std::min(rim.at(vertices[i]), rim.at(vertices[j]))) {
                groups.join(i, j);
            }
        }
    }
    int moved = 0;
    for (Index i = 0; i < points.size(); ++i) {
        moved += groups.group_of(i) == i ? 0 : 1;
        positions[vertices[i]] = points[groups.group_of(i)];
    }
    return moved;
}

}  // namespace

ClothAlone cloth_alone(const ClothSheet& sheet) {
    const Cloth& cloth = sheet.cloth;
    DisjointSets sets(cloth.positions.size());
    for (const ClothTriangle& triangle : cloth.triangles) {
        sets.join(triangle.corners[0], triangle.corners[1]);
        sets.join(triangle.corners[0], triangle.corners[2]);
    }
    std::map<Index, MeshShell> shells;
    for (const ClothTriangle& triangle : cloth.triangles) {
        const auto [a, b, c] = triangle.corners;
        MeshShell& shell = shells[sets.group_of(a)];
        shell.box.extend(cloth.positions[a]).extend(cloth.positions[b]).extend(cloth.positions[c]);
        shell.area +=
            (cloth.positions[b] - cloth.positions[a]).cross(cloth.positions[c] - cloth.positions[a]).norm() / 2;
    }
    std::map<Index, float> rim = rim_vertices(cloth);
    for (const auto& [v, shortest] : rim) {
        shells[sets.group_of(v)].rim += shortest;
    }

    ClothAlone alone{.wearer = drop_solids(shells, bounds(cloth.positions))};
    const auto is_dropped = [&](Index v) { return shells[sets.group_of(v)].dropped; };
    if (const auto count = std::ranges::count_if(shells, [](const auto& entry) { return entry.second.dropped; })) {
        alone.notes.push_back(
            fmt::format("solid parts, {}dropped: {}", alone.wearer ? "a mannequin among them, " : "", count));
    }
    std::erase_if(rim, [&](const auto& entry) { return is_dropped(entry.first); });
    std::vector<Vec3> positions = cloth.positions;
    if (const int count = close_seams(positions, rim); count > 0) {
        alone.notes.push_back(fmt::format("vertices of rims that all but met, sewn together: {}", count));
    }

    std::vector<Index> kept_as(positions.size());
    std::vector<Vec3> kept;
    for (Index v = 0; v < positions.size(); ++v) {
        if (!is_dropped(v)) {
            kept_as[v] = static_cast<Index>(kept.size());
            kept.push_back(positions[v]);
        }
    }
    Topology topology;
    for (std::size_t t = 0; t < cloth.triangles.size(); ++t) {
        if (const auto [a, b, c] = cloth.triangles[t].corners; !is_dropped(a)) {
            topology.add_face(
                Triangle{kept_as[a], kept_as[b], kept_as[c]},
                sheet.corner_uvs.empty() ? std::span<const Vec2>() : std::span(sheet.corner_uvs).subspan(3 * t, 3));
        }
    }
    alone.mesh = {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(kept)};
    return alone;
}

}  // namespace toile
