#include "fixes/fix_shape.h"

#include <algorithm>
#include <functional>

#include "toile/core/error.h"
#include "toile/skin/brush.h"
#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

/// The offset that `skinning` turns into `move`. Half a turn flattens the skin, and no offset then leads out of its
/// line: the inverse is damped, and refined so that it is exact wherever there is one.
Vec3 unskinned(const Mat3& skinning, const Vec3& move) {
    const Mat3 square = skinning.transpose() * skinning;
    const float size = square.trace();
    if (move == Vec3::Zero() || !(size > 1e-20F)) {
        return Vec3::Zero();
    }
    const Mat3 inverse = (square / size + 1e-3F * Mat3::Identity()).inverse() * skinning.transpose() / size;
    Vec3 offset = Vec3::Zero();
    for (int step = 0; step < 3; ++step) {
        offset += inverse * (move - skinning * offset);
    }
    return offset;
}

}  // namespace

std::vector<Vec3> node_areas(const Figure& figure, const SkinGraph& graph, std::span<const Vec3> positions) {
    std::vector<Vec3> areas(graph.size(), Vec3::Zero());
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const Topology& topology = *figure.surfaces[s].mesh.topology;
        const std::vector<Index>& nodes = graph.nodes[s];
        for (Index f = 0; f < topology.face_count(); ++f) {
            const auto face = topology.face(f);
            const Vec3& first = positions[nodes[face[0]]];
            Vec3 area = Vec3::Zero();
            for (std::size_t c = 2; c < face.size(); ++c) {
                area += (positions[nodes[face[c - 1]]] - first).cross(positions[nodes[face[c]]] - first);
            }
            for (const Index vertex : face) {
                areas[nodes[vertex]] += area;
            }
        }
    }
    return areas;
}

Morphs fix_shapes(const Figure& figure, const SkinGraph& graph, std::span<const Deformation> deformed,
                  std::span<const Vec3> moves, MendNormals mend) {
    std::vector<Vec3> positions = node_positions(graph, figure, deformed, Affine::Identity());
    const std::vector<Vec3> bound = node_areas(figure, graph, graph.places);
    const std::vector<Vec3> before = node_areas(figure, graph, positions);
    std::ranges::transform(positions, moves, positions.begin(), std::plus());
    const std::vector<Vec3> after = node_areas(figure, graph, positions);
    float farthest = 1e-20F;
    for (const Vec3& move : moves) {
        farthest = std::max(farthest, move.norm());
    }

    Morphs shapes(figure.surfaces.size());
    for (std::size_t s = 0; s < shapes.size(); ++s) {
        const Surface& surface = figure.surfaces[s];
        const std::vector<Vec3> own = bind_normals(surface);
        std::vector<Vec3> shown = own;
        std::vector<Vec3> unused(own.size(), Vec3::Zero());
        add_morphs(deformed[s].layers, unused, shown);
        for (Index v = 0; v < own.size(); ++v) {
            const Index node = graph.nodes[s][v];
            const bool moved = moves[node] != Vec3::Zero();
            if (!moved && mend == MendNormals::where_moved && after[node] == before[node]) {
                continue;
            }
            // Normals are skinned by the cofactors, which the transpose undoes. A file's own normals, hard edges and
            // all, turn as the faces around them do.
            const Mat3 skinning = vertex_matrix(surface, deformed[s], v).linear();
            const float side = skinning.determinant() < 0 ? -1.0F : 1.0F;
            const auto unskinned_normal = [&](const Vec3& area) -> Vec3 {
                return shown[v].norm() * (turn_between(bound[node], side * skinning.transpose() * area) * own[v]);
            };
            Vec3 turned = unskinned_normal(after[node]) - shown[v];
            if (mend == MendNormals::where_moved) {
                turned -=
                    smoothstep(0.1F * farthest, 0, moves[node].norm()) * (unskinned_normal(before[node]) - shown[v]);
            }
            if (moved || turned.norm() > (mend == MendNormals::everywhere ? 0.03F : 0.003F)) {
                shapes[s].vertices.push_back(v);
                shapes[s].offsets.push_back(unskinned(skinning, moves[node]));
                shapes[s].normal_offsets.push_back(turned);
            }
        }
    }
    return shapes;
}

Morph make_fix_shape(const Figure& figure, std::size_t surface, const Pose& pose, std::span<const Vec3> moves) {
    Figure alone{figure.skeleton, figure.bind_pose, {figure.surfaces.at(surface)}, SkinMethod::lbs};
    const auto graph = skin_graph(alone);
    TOILE_ASSERT(moves.size() == graph->nodes[0].size());
    std::vector<Vec3> node_moves(graph->size());
    std::ranges::transform(graph->vertices, node_moves.begin(), [&](const SkinVertex& at) { return moves[at.vertex]; });
    return fix_shapes(alone, *graph, deformations(alone, pose), node_moves, MendNormals::where_moved).front();
}

}  // namespace toile
