#include "toile/garment/yielding.h"

#include <tbb/parallel_for.h>

#include "toile/mesh/triangle_tree.h"

namespace toile {
namespace {

/// Enough for four layers, or for two with a fold.
constexpr float room = 0.012F;
constexpr float deepest = 0.04F;

/// Hip, knee and ankle, of the left leg and then the right.
using Legs = std::array<std::array<Vec3, 3>, 2>;

Legs legs_of(const Skeleton& skeleton, std::span<const Affine> frames) {
    const auto at = [&](const char* name) -> Vec3 { return frames[skeleton.joint(name)].translation(); };
    return {{{at("l_hip"), at("l_knee"), at("l_talocrural")}, {at("r_hip"), at("r_knee"), at("r_talocrural")}}};
}

/// How much nearer a point is to the left leg's bones than to the right's, halved, and the way in which that grows.
std::pair<float, Vec3> leftness(const Legs& legs, const Vec3& point) {
    std::array<Vec3, 2> away;
    for (int side = 0; side < 2; ++side) {
        const auto from_bone = [&](int i) -> Vec3 {
            const Vec3& from = legs[side][i];
            const Vec3& to = legs[side][i + 1];
            return point - from - nearest_along(from, to, point) * (to - from);
        };
        const Vec3 thigh = from_bone(0);
        const Vec3 shin = from_bone(1);
        away[side] = thigh + smoothstep(-0.01F, 0.01F, thigh.norm() - shin.norm()) * (shin - thigh);
    }
    return {(away[1].norm() - away[0].norm()) / 2, (away[1].normalized() - away[0].normalized()) / 2};
}

/// Each leg keeps to its own side of the surface midway between their bones.
void part_legs(const Figure& body, float crotch, const Legs& bound, const Legs& legs, std::span<Vec3> posed) {
    const ChunkedArray<Vec3>& rest = body.surfaces.front().mesh.positions;
    for (std::size_t v = 0; v < posed.size(); ++v) {
        const float share =
            smoothstep(0.035F, -0.005F, rest[v].y() - crotch) * smoothstep(0.05F, 0.15F, rest[v].y() - bound[0][2].y());
        const float usual = share > 0 ? leftness(bound, rest[v]).first : 0;
        for (int round = 0; round < 2 && share > 0; ++round) {
            const auto [now, slope] = leftness(legs, posed[v]);
            const float least = room / 2 * std::tanh(3 * usual / room);
            // The middle line is drawn to that surface from either side.
            const float sided = smoothstep(0, 0.002F, std::abs(usual));
            const float lack = (least - now) * ((least - now) * usual > 0 ? 1 : 1 - sided);
            posed[v] += share * lack * slope / std::max(slope.squaredNorm(), 0.4F);
        }
    }
}

std::vector<Triangle> fleshy_triangles(const Figure& body) {
    const std::vector<Joint>& joints = body.skeleton->joints;
    std::vector<bool> bony(joints.size());
    for (std::size_t j = 0; j < joints.size(); ++j) {
        const std::string& name = joints[j].name;
        bony[j] = name == "skullbase" || name.ends_with("_radiocarpal") || name.ends_with("_talocrural") ||
                  (joints[j].parent >= 0 && bony[joints[j].parent]);
    }
    const Surface& skin = body.surfaces.front();
    std::vector<Triangle> triangles = triangulate(*skin.mesh.topology);
    std::erase_if(triangles, [&](const Triangle& triangle) { return bony[(*skin.weights)[triangle[0]].joints[0]]; });
    return triangles;
}

/// A vertex's move becomes the mean of its neighbours' wherever that is the greater, so a flat has no rim.
void spread(std::span<const Triangle> triangles, std::vector<Vec3>& moves) {
    std::vector<Vec3> sums(moves.size(), Vec3::Zero());
    std::vector<float> counts(moves.size());
    for (const auto& [a, b, c] : triangles) {
        for (const Index v : {a, b, c}) {
            sums[v] += moves[a] + moves[b] + moves[c];
            counts[v] += 3;
        }
    }
    for (std::size_t v = 0; v < moves.size(); ++v) {
        if (sums[v].norm() > counts[v] * moves[v].norm()) {
            moves[v] = sums[v] / counts[v];
        }
    }
}

/// Skin that faces other skin from near by, or from within it, goes back by half of what is lacking.
void open_creases(const Figure& body, std::span<Vec3> posed) {
    const Surface& skin = body.surfaces.front();
    const std::vector<Triangle> triangles = fleshy_triangles(body);
    std::vector<bool> fleshy(posed.size());
    for (const auto& [a, b, c] : triangles) {
        fleshy[a] = fleshy[b] = fleshy[c] = true;
    }
    const std::vector<Vec3> bound_normals = bind_normals(skin);
    const std::vector<Vec3> normals = vertex_normals(*skin.mesh.topology, posed);
    for (int round = 0; round < 2; ++round) {
        const TriangleTree tree(posed, triangles);
        std::vector<Vec3> moves(posed.size(), Vec3::Zero());
        tbb::parallel_for(std::size_t{0}, posed.size(), [&](std::size_t v) {
            if (!fleshy[v]) {
                return;
            }
            for (const TrianglePoint& hit :
                 tree.all_hits({posed[v] - deepest * normals[v], normals[v]}, deepest + room)) {
                Vec3 normal = Vec3::Zero();
                Vec3 normal_in_bind = Vec3::Zero();
                Vec3 bound = -skin.mesh.positions[v];
                for (int i = 0; i < 3; ++i) {
                    normal += hit.shares[i] * normals[triangles[hit.triangle][i]];
                    normal_in_bind += hit.shares[i] * bound_normals[triangles[hit.triangle][i]];
                    bound += hit.shares[i] * skin.mesh.positions[triangles[hit.triangle][i]];
                }
                // The far side of a thin part faces away too, but it lay behind the vertex in the bind pose.
                const bool behind = bound.dot(bound_normals[v]) <= 0 && bound.norm() < 2 * deepest &&
                                    normal_in_bind.dot(bound_normals[v]) < 0;
                // Left and right are parted already.
                const float own_x = skin.mesh.positions[v].x();
                if (behind || own_x * (own_x + bound.x()) < 1e-4F) {
                    continue;
                }
                const float share = smoothstep(0, -0.5F, normal.dot(normals[v])) * smoothstep(0, 0.01F, hit.distance);
                const Vec3 move = share * (deepest + room - hit.distance) / 2 * (normal - normals[v]).normalized();
                moves[v] = move.norm() > moves[v].norm() ? move : moves[v];
            }
        });
        spread(triangles, moves);
        for (std::size_t v = 0; v < posed.size(); ++v) {
            posed[v] += moves[v];
        }
    }
}

}  // namespace

ChunkedArray<Vec3> yielded_skin(const Figure& body, const Deformation& deformation) {
    const Surface& skin = body.surfaces.front();
    const std::vector<Vec3> given = deformed_positions(skin, deformation);
    std::vector<Vec3> posed = given;
    const Skeleton& skeleton = *body.skeleton;
    const std::vector<Affine> frames = joint_frames(skeleton, body.bind_pose);
    std::vector<Affine> joints(frames.size());
    std::ranges::transform(*deformation.palette, frames, joints.begin(),
                           [](const Affine& motion, const Affine& frame) { return motion * frame; });
    if (const auto found = skeleton.find_site("crotch")) {
        const Site& crotch = skeleton.sites[*found];
        part_legs(body, (frames[crotch.joint] * crotch.offset).y(), legs_of(skeleton, frames),
                  legs_of(skeleton, joints), posed);
    }
    open_creases(body, posed);
    std::vector<Vec3> positions = skin.mesh.positions.to_vector();
    for (Index v = 0; v < positions.size(); ++v) {
        if (posed[v] != given[v]) {
            positions[v] += vertex_matrix(skin, deformation, v).linear().inverse() * (posed[v] - given[v]);
        }
    }
    return ChunkedArray<Vec3>(positions);
}

}  // namespace toile
