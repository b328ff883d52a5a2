#include "bind/flesh.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "bind/frontier.h"

namespace toile::bind {
namespace {

void normalise(Holds& holds) {
    float sum = 0;
    for (const auto& hold : holds) {
        sum += hold.second;
    }
    for (auto& hold : holds) {
        hold.second /= sum;
    }
}

/// Which bone is nearest to each node through the flesh, and how far it is.
class Claims {
public:
    std::vector<Holds> shares;  ///< the nearest first, and then those that are nearly as near
    std::vector<float> depths;
    std::vector<float> thickness;  ///< for each joint, the mean depth of the skin that it claims

    Claims(const Solid& flesh, const Bones& bones, const Progress& progress)
        : shares(flesh.graph->size()), depths(shares.size(), unreached), flesh_(flesh), bones_(bones) {
        for_each_index(shares.size(), progress, [&](Index node) {
            if (flesh.areas[node] > 0) {
                look_for_bones(node);
            }
        });
        pass_around_corners();
        share_ties();
        measure_thickness();
    }

    [[nodiscard]] int owner(Index node) const { return shares[node].front().first; }

    /// Whether a joint must have no hold on a node: it is on another branch of the skeleton, and air lies between.
    [[nodiscard]] bool bars(Index node, int joint) const {
        const auto in_reach = [&](const Bone& bone) {
            const Vec3 way = bone.nearest(flesh_.place(node)) - flesh_.place(node);
            return way.norm() < 3 * std::max(depths[node], thickness[joint]) && leads_in(node, way) &&
                   is_clear(node, way);
        };
        return shares[node].empty() ||
               (!bones_.in_line(joint, owner(node)) && std::ranges::none_of(bones_.of(joint), in_reach));
    }

private:
    [[nodiscard]] bool leads_in(Index node, const Vec3& way) const {
        return flesh_.normals[node].dot(way) < 0.05F * way.norm() + 1e-5F * flesh_.size;
    }

    /// Other shells are no obstacle: the parts of a figure are often pushed into each other.
    [[nodiscard]] bool is_clear(Index node, const Vec3& way) const {
        const float margin = 1e-3F * way.norm() + 1e-5F * flesh_.size;
        if (way.norm() <= 2 * margin) {
            return true;
        }
        const Ray ray{flesh_.place(node), way.normalized()};
        return std::ranges::none_of(flesh_.tree.all_hits(ray, way.norm() - margin), [&](const TrianglePoint& hit) {
            return hit.distance > margin && flesh_.shell_of(hit.triangle) == flesh_.graph->shells[node] &&
                   std::ranges::count(flesh_.triangles[hit.triangle], node) == 0;
        });
    }

    void look_for_bones(Index node) {
        const Vec3& place = flesh_.place(node);
        std::vector<std::pair<float, const Bone*>> near;
        for (const Bone& bone : bones_.all) {
            if (const Vec3 way = bone.nearest(place) - place; leads_in(node, way)) {
                near.emplace_back(way.norm() + 1e-4F * flesh_.size, &bone);
            }
        }
        const auto tried = near.begin() + std::min<std::ptrdiff_t>(std::ssize(near), 12);
        std::ranges::partial_sort(near, tried);
        Holds& found = shares[node];
        for (const auto& [distance, bone] : std::span(near.begin(), tried)) {
            if (distance > std::min(1.2F * depths[node], 2 * near.front().first)) {
                break;
            }
            if (std::ranges::count(found, bone->joint, &Holds::value_type::first) == 0 &&
                is_clear(node, bone->nearest(place) - place)) {
                depths[node] = std::min(depths[node], distance);
                found.emplace_back(bone->joint, std::pow(depths[node] / distance, 32.0F));
            }
        }
        normalise(found);
    }

    /// A node that sees no bone, or only a far one, is nearer to the one that a node beside it sees.
    void pass_around_corners() {
        Frontier frontier(shares.size());
        for (Index node = 0; node < shares.size(); ++node) {
            frontier.offer(node, depths[node]);
        }
        while (const auto node = frontier.take()) {
            for (const Index next : flesh_.graph->neighbours(*node)) {
                const float step = (flesh_.place(next) - flesh_.place(*node)).norm();
                if (flesh_.areas[next] > 0 && frontier.offer(next, frontier.distances[*node] + 1.01F * step)) {
                    shares[next] = shares[*node];
                }
            }
        }
        depths = std::move(frontier.distances);
    }

    /// A node that is as near to a bone by way of one neighbour as by way of another, as in a crotch, is both bones'.
    void share_ties() {
        std::vector<std::pair<Index, int>> ties;
        for (Index node = 0; node < shares.size(); ++node) {
            for (const Index next : flesh_.graph->neighbours(node)) {
                const float step = (flesh_.place(next) - flesh_.place(node)).norm();
                if (!shares[node].empty() && !shares[next].empty() && depths[next] + 0.9F * step < depths[node]) {
                    ties.emplace_back(node, owner(next));
                }
            }
        }
        for (const auto& [node, joint] : ties) {
            if (Holds& own = shares[node]; std::ranges::count(own, joint, &Holds::value_type::first) == 0) {
                const float share = own.front().second;
                own.emplace_back(joint, share);
                normalise(own);
            }
        }
    }

    void measure_thickness() {
        std::vector<Eigen::Vector2d> sums(bones_.places.size(), Eigen::Vector2d::Zero());
        for (Index node = 0; node < shares.size(); ++node) {
            for (const auto& [joint, share] : shares[node]) {
                sums[joint] += share * flesh_.areas[node] * Eigen::Vector2d(depths[node], 1);
            }
        }
        for (const Eigen::Vector2d& sum : sums) {
            thickness.push_back(sum.y() > 0 ? static_cast<float>(sum.x() / sum.y()) : flesh_.size);
        }
        // Skin that a bone grazes should bend no more sharply than the rest.
        for (Index node = 0; node < shares.size(); ++node) {
            if (!shares[node].empty()) {
                depths[node] = std::max(depths[node], 0.4F * thickness[owner(node)]);
            }
        }
    }

    const Solid& flesh_;
    const Bones& bones_;
};

/// Lets weights pass between shells that nearly touch on one bone, or at the joint between two, so that no gap opens.
void join_shells(const Solid& flesh, const Bones& bones, const Claims& claims, Conductor& conductor,
                 const Progress& progress) {
    const auto reach = [&](Index node) { return 0.3F * claims.depths[node]; };
    std::vector<std::optional<TrianglePoint>> touches(claims.shares.size());
    for_each_index(touches.size(), progress, [&](Index node) {
        const auto belongs = [&](Index triangle) {
            const Index other = flesh.triangles[triangle][0];
            if (flesh.shell_of(triangle) == flesh.graph->shells[node] || claims.shares[other].empty()) {
                return false;
            }
            const auto [upper, lower] = std::minmax({claims.owner(node), claims.owner(other)});
            return upper == lower || (bones.carrier(lower) == upper &&
                                      (bones.places[lower] - flesh.place(node)).norm() < 1.5F * claims.depths[node]);
        };
        if (!claims.shares[node].empty()) {
            touches[node] = flesh.tree.nearest(flesh.place(node), reach(node), belongs);
        }
    });
    for (Index node = 0; node < touches.size(); ++node) {
        if (const auto& touch = touches[node]) {
            const float closeness = 2 * (1 - touch->distance / reach(node)) / reach(node);
            for (int k = 0; k < 3; ++k) {
                conductor.join(node, flesh.triangles[touch->triangle][k],
                               touch->shares[k] * flesh.areas[node] * closeness * closeness);
            }
        }
    }
}

/// The integral of a Gaussian along each joint's bones, measured at the point of the medial axis under the node.
Holds convolved(const Solid& flesh, const Bones& bones, const Claims& claims, Index node) {
    const Vec3 medial = flesh.medial_point(flesh.place(node), flesh.normals[node], flesh.graph->shells[node]);
    const float width = 0.8F * std::min(claims.depths[node], 1.5F * claims.thickness[claims.owner(node)]);
    Holds holds;
    for (const Bone& bone : bones.all) {
        const Vec3 axis = (bone.to - bone.from).normalized();
        const Vec3 start = (bone.from - medial) / width;
        const Vec3 end = (bone.to - medial) / width;
        const float share =
            std::exp(-start.cross(axis).squaredNorm()) * (std::erf(end.dot(axis)) - std::erf(start.dot(axis)));
        if (share > 1e-3F && !claims.bars(node, bone.joint)) {
            if (holds.empty() || holds.back().first != bone.joint) {
                holds.emplace_back(bone.joint, 0);
            }
            holds.back().second += share;
        }
    }
    normalise(holds);
    return holds.empty() ? claims.shares[node] : holds;
}

/// The shells that half of the view from a point is of; none if it is in the open.
std::vector<Index> shells_around(const Solid& solid, const Vec3& point) {
    std::map<Index, int> seen;
    int hits = 0;
    for (const Vec3& direction : all_directions()) {
        if (const auto hit = solid.tree.first_hit({point, direction})) {
            ++seen[solid.shell_of(hit->triangle)];
            ++hits;
        }
    }
    std::vector<Index> shells;
    for (int left = 2 * hits > std::ssize(all_directions()) ? hits / 2 : 0; left > 0;) {
        const auto most = std::ranges::max_element(seen, {}, [](const auto& shell) { return shell.second; });
        shells.push_back(most->first);
        left -= most->second;
        seen.erase(most);
    }
    return shells;
}

/// The joint that holds the whole of a surface; -1 if there is none.
int sole_joint(const Surface& surface) {
    if (!surface.weights || surface.weights->empty()) {
        return -1;
    }
    const int joint = surface.weights->front().joints[0];
    const auto is_held = [&](const Influences& vertex) {
        return std::cmp_equal(vertex.joints[0], joint) && vertex.weights[0] > 0.999F;
    };
    return std::ranges::all_of(*surface.weights, is_held) ? joint : -1;
}

}  // namespace

std::vector<std::size_t> props_of(const Figure& figure, const Solid& whole, const Bones& bones) {
    const SkinGraph& graph = *whole.graph;
    std::map<Index, int> holders;  // of each shell; -1 if it bends
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const int joint = sole_joint(figure.surfaces[s]);
        for (const Index node : graph.nodes[s]) {
            int& holder = holders.try_emplace(graph.shells[node], joint).first->second;
            holder = holder == joint ? joint : -1;
        }
    }
    std::vector<Triangle> bending = whole.triangles;
    std::erase_if(bending, [&](const Triangle& triangle) { return holders[graph.shells[triangle[0]]] >= 0; });
    if (bending.empty() || bending.size() == whole.triangles.size()) {
        return {};
    }
    const Solid skin(whole.graph, std::move(bending));
    for (const Bone& bone : bones.all) {
        if (const Vec3 middle = (bone.from + bone.to) / 2; !skin.holds(middle)) {
            for (const Index shell : shells_around(whole, middle)) {
                holders[shell] = holders[shell] == bone.joint ? bone.joint : -1;
            }
        }
    }
    // A root holds whatever was never bound.
    const auto is_rigid = [&](Index node) {
        const int holder = holders[graph.shells[node]];
        return holder >= 0 && figure.skeleton->joints[holder].parent >= 0;
    };
    std::vector<std::size_t> props;
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        if (std::ranges::all_of(graph.nodes[s], is_rigid)) {
            props.push_back(s);
        }
    }
    return props;
}

Solid flesh_of(const Solid& whole, const Bones& bones) {
    std::vector<bool> chosen(whole.graph->size(), false);
    for (const Bone& bone : bones.all) {
        for (const float along : {0.1F, 0.3F, 0.5F, 0.7F, 0.9F}) {
            for (const Index shell : shells_around(whole, bone.from + along * (bone.to - bone.from))) {
                chosen[shell] = true;
            }
        }
    }
    std::vector<Triangle> triangles = whole.triangles;
    std::erase_if(triangles, [&](const Triangle& triangle) { return !chosen[whole.graph->shells[triangle[0]]]; });
    return triangles.empty() || triangles.size() == whole.triangles.size() ? whole
                                                                           : Solid(whole.graph, std::move(triangles));
}

std::vector<Holds> flesh_weights(const Solid& flesh, const Bones& bones, BindMethod method, Progress progress) {
    const Claims claims(flesh, bones, progress.part(0.15));
    Conductor conductor(flesh);
    join_shells(flesh, bones, claims, conductor, progress.part(0.05));

    std::vector<Holds> sources = claims.shares;
    if (method == BindMethod::convolution) {
        for_each_index(sources.size(), progress.part(0.4), [&](Index node) {
            if (!sources[node].empty()) {
                sources[node] = convolved(flesh, bones, claims, node);
            }
        });
    }
    // Convolved weights are smooth already, but for the noise in a medial axis.
    const float sharpness = method == BindMethod::heat ? 2 : 12;
    const auto pull = [&](int joint, Index node, float share) -> Pull {
        if (share == 0 && claims.bars(node, joint)) {
            return {unreached};
        }
        // A thin limb's weight fades at its own rate in a thick trunk, so that an arm does not drag the ribs.
        const float depth = claims.depths[node];
        const float reach = std::min(depth, 1.2F * claims.thickness[joint]);
        const float own = share / (depth * depth);
        const float all = own + (1 - share) / (reach * reach);
        return {sharpness * all, own / all};
    };
    return conductor.spread(sources, pull, progress.part(method == BindMethod::heat ? 0.8 : 0.4));
}

}  // namespace toile::bind
