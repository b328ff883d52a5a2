#include "fixes/capped_shells.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "toile/skin/brush.h"

namespace toile {
namespace {

using Side = std::pair<Index, Index>;

/// The sides of triangles that no side in the other direction cancels. They always join up into loops.
std::vector<Side> open_sides(const std::vector<Triangle>& triangles) {
    std::vector<std::tuple<Index, Index, int>> all;
    all.reserve(3 * triangles.size());
    for (const Triangle& triangle : triangles) {
        for (int k = 0; k < 3; ++k) {
            const auto [low, high] = std::minmax(triangle[k], triangle[(k + 1) % 3]);
            all.emplace_back(low, high, low == high ? 0 : (low == triangle[k] ? 1 : -1));
        }
    }
    std::ranges::sort(all);
    std::vector<Side> open;
    int balance = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const auto [low, high, direction] = all[i];
        balance += direction;
        if (i + 1 == all.size() || std::get<0>(all[i + 1]) != low || std::get<1>(all[i + 1]) != high) {
            open.insert(open.end(), std::abs(balance), balance > 0 ? Side(low, high) : Side(high, low));
            balance = 0;
        }
    }
    return open;
}

std::vector<std::vector<Side>> connected(const std::vector<Side>& sides, Index node_count) {
    std::vector<Index> leaders(node_count);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](Index node) {
        while (leaders[node] != node) {
            node = leaders[node] = leaders[leaders[node]];
        }
        return node;
    };
    for (const auto& [from, to] : sides) {
        const Index joined = leader(to);
        leaders[leader(from)] = joined;
    }
    std::map<Index, std::size_t> numbers;
    std::vector<std::vector<Side>> groups;
    for (const Side& side : sides) {
        const std::size_t number = numbers.try_emplace(leader(side.first), groups.size()).first->second;
        groups.resize(numbers.size());
        groups[number].push_back(side);
    }
    return groups;
}

}  // namespace

CappedShells::CappedShells(const Figure& figure, const SkinGraph& graph) {
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const std::vector<Index>& nodes = graph.nodes[s];
        for (const auto& [a, b, c] : triangulate(*figure.surfaces[s].mesh.topology)) {
            triangles_.push_back({nodes[a], nodes[b], nodes[c]});
        }
    }
    rims_ = connected(open_sides(triangles_), graph.size());
    std::map<Index, Index> numbers;
    for (Index node = 0; node < graph.size(); ++node) {
        const auto [number, added] = numbers.try_emplace(graph.shells[node], apexes_.size());
        shells_.push_back(number->second);
        if (added) {
            apexes_.push_back(node);
        }
    }
}

std::vector<double> CappedShells::volumes(std::span<const Vec3> positions) const {
    std::vector<double> volumes(apexes_.size(), 0);
    const auto add = [&](Index a, Index b, const Vec3& c) {
        const Index shell = shells_[a];
        const Vec3 area = (positions[a] - c).cross(positions[b] - c);
        volumes[shell] += area.dot(c - positions[apexes_[shell]]) / 6.0;
    };
    for (const auto& [a, b, c] : triangles_) {
        add(a, b, positions[c]);
    }
    for (const Rim& rim : rims_) {
        Vec3 middle = Vec3::Zero();
        for (const Side& side : rim) {
            middle += positions[side.first] / static_cast<float>(rim.size());
        }
        for (const auto& [from, to] : rim) {
            add(to, from, middle);
        }
    }
    return volumes;
}

Figure skinned_by(Figure figure, SkinMethod method) {
    figure.method = method;
    for (Surface& surface : figure.surfaces) {
        surface.morphs = nullptr;
    }
    return figure;
}

std::vector<Vec3> posed_nodes(const Figure& figure, const SkinGraph& graph, const Pose& pose) {
    return node_positions(graph, figure, deformations(figure, pose), Affine::Identity());
}

Pose with_one_turned(const Figure& figure, int joint, const Quat& rotation) {
    Pose pose = figure.bind_pose;
    pose[joint].rotation = rotation;
    Pose driven = pose;
    drive_joints(*figure.skeleton, driven);
    for (std::size_t j = 0; j < pose.size(); ++j) {
        if (const auto& drive = figure.skeleton->joints[j].drive; drive && drive->source == joint) {
            pose[j] = driven[j];
        }
    }
    return pose;
}

}  // namespace toile
