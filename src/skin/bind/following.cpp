#include "bind/following.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "edit/shares.h"

namespace toile::bind {
namespace {

void add_holds(Holds& sum, const Holds& more, float scale) {
    for (const auto& [joint, share] : more) {
        if (scale * share > 0) {
            const auto known = std::ranges::find(sum, joint, &Holds::value_type::first);
            (known != sum.end() ? *known : sum.emplace_back(joint, 0)).second += scale * share;
        }
    }
}

struct Match {
    TrianglePoint point;
    bool faces_same_way = false;
};

/// The inside of a sleeve is nearest to the ribs, but faces as the arm under it does.
Match find_match(const Solid& source, const Vec3& place, const Vec3& normal) {
    const TrianglePoint nearest = *source.tree.nearest(place);
    const auto agrees = [&](Index triangle) { return source.face_normals[triangle].dot(normal) > 0.5F; };
    if (agrees(nearest.triangle) || nearest.distance < 1e-5F * source.size) {
        return {nearest, true};
    }
    const auto better = source.tree.nearest(place, 2 * nearest.distance + 0.003F * source.size, agrees);
    return {better.value_or(nearest), better.has_value()};
}

struct ShellTally {
    Box box;
    float area = 0;
    float matched_area = 0;
    Holds sum;
};

}  // namespace

float follow(const Solid& target, std::vector<Holds>& holds, const Solid& source,
             const std::vector<Holds>& source_holds, Progress progress) {
    std::vector<Index> nodes;
    for (Index node = 0; node < holds.size(); ++node) {
        if (holds[node].empty()) {
            nodes.push_back(node);
        }
    }
    if (nodes.empty()) {
        return 1;
    }
    std::vector<Match> matches(holds.size());
    std::vector<Holds> nearest(holds.size());
    for_each_index(nodes.size(), progress.part(0.3), [&](Index i) {
        const Index node = nodes[i];
        matches[node] = find_match(source, target.place(node), target.normals[node]);
        const TrianglePoint& point = matches[node].point;
        for (int k = 0; k < 3; ++k) {
            add_holds(nearest[node], source_holds[source.triangles[point.triangle][k]], point.shares[k]);
        }
    });

    std::map<Index, ShellTally> shells;
    float close = 0;
    for (const Index node : nodes) {
        ShellTally& shell = shells[target.graph->shells[node]];
        shell.box.extend(target.place(node));
        shell.area += target.areas[node];
        shell.matched_area += matches[node].faces_same_way ? target.areas[node] : 0;
        close += matches[node].faces_same_way && matches[node].point.distance < 0.05F * source.size ? 1 : 0;
    }
    const auto pull = [&](int /*joint*/, Index node, float share) -> Pull {
        // Hair cards and teeth face any way, so there the nearest point has to do.
        const auto shell = shells.find(target.graph->shells[node]);
        const bool trusted = matches[node].faces_same_way || shell == shells.end() ||
                             shell->second.matched_area < 0.2F * shell->second.area;
        const float blur = 0.7F * matches[node].point.distance + 1e-5F * source.size;
        return {trusted ? 1 / (blur * blur) : 0, share};
    };
    const std::vector<Holds> spread = Conductor(target).spread(nearest, pull, progress.part(0.7));

    for (const Index node : nodes) {
        ShellTally& shell = shells[target.graph->shells[node]];
        add_holds(shell.sum, spread[node], shell.area > 0 ? target.areas[node] / shell.area : 0);
    }
    for (const Index node : nodes) {
        // Buttons, buckles and eyes move as a whole, unless they are a piece of the source itself.
        const ShellTally& shell = shells[target.graph->shells[node]];
        const bool rigid =
            !shell.sum.empty() && shell.box.diagonal().norm() < 0.03F * source.size && source.graph == target.graph;
        holds[node] = rigid ? shell.sum : spread[node];
    }
    return close / static_cast<float>(nodes.size());
}

void store_weights(Figure& figure, const SkinGraph& graph, std::span<const Holds> holds, float least,
                   const Locks& locks) {
    Weights of_nodes;
    for (Holds some : holds) {
        std::ranges::sort(some, {}, [](const auto& hold) { return std::pair(-hold.second, hold.first); });
        float sum = 0;
        for (const auto& hold : some) {
            sum += hold.second;
        }
        const float first_left_out = some.size() > max_influences ? some[max_influences].second : 0;
        const float loss = std::min(std::max(least * sum, first_left_out), 0.9F * some.front().second);
        for (auto& hold : some) {
            hold.second -= loss;
        }
        of_nodes.push_back(make_influences(some));
    }
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const auto before = figure.surfaces[s].weights;
        Weights weights;
        for (const Index node : graph.nodes[s]) {
            Shares shares;
            shares.add(of_nodes[node], 1);
            weights.push_back(before ? shares.fitted_into((*before)[weights.size()], locks) : of_nodes[node]);
        }
        figure.surfaces[s].weights = std::make_shared<const Weights>(std::move(weights));
    }
}

}  // namespace toile::bind
