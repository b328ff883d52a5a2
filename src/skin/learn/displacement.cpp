#include "learn/displacement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "toile/core/error.h"
#include "toile/mesh/triangle_tree.h"

namespace toile {
namespace {

void check_lies_on(const TriangleTree& skin, std::span<const Vec3> scan, std::span<const Triangle> triangles,
                   float reach, const std::string& name) {
    int near = 0;
    constexpr int count = 500;
    for (const Index t : spread_evenly(areas_of(scan, triangles), count)) {
        near += skin.nearest(scan[triangles[t][0]], reach) ? 1 : 0;
    }
    if (2 * near < count) {
        throw Error(fmt::format("only {}% of it lies within {:.3g} cm of the skin: check its pose, its units and which "
                                "axis is up, or give a longer reach",
                                100 * near / count, 100 * reach),
                    name);
    }
}

/// A ray that slips through a hole may meet some other part, and then differs from all those around it.
void drop_strays(const WeldedSkin& skin, std::vector<std::optional<Vec3>>& moves) {
    const std::vector<std::optional<Vec3>> found = moves;
    for (Index n = 0; n < skin.size(); ++n) {
        const auto agrees = [&](Index other) {
            return found[other] &&
                   (*found[other] - *found[n]).norm() < (skin.positions[other] - skin.positions[n]).norm();
        };
        if (found[n] && 3 * std::ranges::count_if(skin.neighbours[n], agrees) < std::ssize(skin.neighbours[n])) {
            moves[n].reset();
        }
    }
}

}  // namespace

std::vector<std::optional<Vec3>> moves_to(const Example& example, const WeldedSkin& skin, std::span<const Vec3> posed,
                                          float reach) {
    std::vector<std::optional<Vec3>> moves(skin.size());
    if (!example.is_scan()) {
        for (Index n = 0; n < skin.size(); ++n) {
            if (const auto [s, v] = skin.sources[n]; !example.vertices[s].empty()) {
                moves[n] = example.vertices[s][v] - posed[n];
            }
        }
        return moves;
    }
    const std::vector<Vec3> points = example.scan.positions.to_vector();
    const std::vector<Triangle> triangles = triangulate(*example.scan.topology);
    const TriangleTree scan(points, triangles);
    const TriangleTree own(posed, triangulate(skin.topology));
    check_lies_on(own, points, triangles, reach, example.name);

    const std::vector<Vec3> normals = vertex_normals(skin.topology, posed);
    for (Index n = 0; n < skin.size(); ++n) {
        float along = std::numeric_limits<float>::infinity();
        for (const TrianglePoint& hit : scan.all_hits({posed[n] - reach * normals[n], normals[n]}, 2 * reach)) {
            const auto& [a, b, c] = triangles[hit.triangle];
            const Vec3 facing = (points[b] - points[a]).cross(points[c] - points[a]).normalized();
            if (facing.dot(normals[n]) > 0.5F && std::abs(hit.distance - reach) < std::abs(along)) {
                along = hit.distance - reach;
            }
        }
        // What lies much nearer to other skin is that skin's: the cheek is not the inside of the mouth.
        const float rival = std::abs(along) / 2 - reach / 100;
        if (std::isfinite(along) && (rival <= 0 || !own.nearest(posed[n] + along * normals[n], rival))) {
            moves[n] = along * normals[n];
        }
    }
    drop_strays(skin, moves);
    return moves;
}

Displacement filled(const WeldedSkin& skin, std::span<const std::optional<Vec3>> known, float reach) {
    const float fades_by = 2 * reach;
    Displacement result{std::vector<Vec3>(skin.size(), Vec3::Zero()), std::vector<float>(skin.size())};
    std::vector<float> distances(skin.size(), fades_by);
    std::priority_queue<std::pair<float, Index>, std::vector<std::pair<float, Index>>, std::greater<>> front;
    for (Index n = 0; n < skin.size(); ++n) {
        if (known[n]) {
            result.moves[n] = *known[n];
            front.emplace(distances[n] = 0, n);
        }
    }
    // Each gap starts from the nearest known move along the skin, and is then relaxed like a membrane.
    std::vector<Index> gaps;
    while (!front.empty()) {
        const auto [distance, n] = front.top();
        front.pop();
        if (distance > distances[n]) {
            continue;
        }
        if (!known[n]) {
            gaps.push_back(n);
        }
        for (const Index other : skin.neighbours[n]) {
            if (const float via = distance + (skin.positions[other] - skin.positions[n]).norm();
                via < distances[other]) {
                result.moves[other] = result.moves[n];
                front.emplace(distances[other] = via, other);
            }
        }
    }
    for (int sweep = 0; sweep < 40; ++sweep) {
        for (const Index n : gaps) {
            Vec4 sum = Vec4::Zero();
            for (const Index other : skin.neighbours[n]) {
                sum += distances[other] < fades_by ? Vec4(result.moves[other].homogeneous()) : Vec4::Zero();
            }
            result.moves[n] = sum.hnormalized();
        }
    }
    for (Index n = 0; n < skin.size(); ++n) {
        result.confidence[n] = smoothstep(fades_by, reach / 2, distances[n]);
        result.moves[n] *= result.confidence[n];
    }
    return result;
}

}  // namespace toile
