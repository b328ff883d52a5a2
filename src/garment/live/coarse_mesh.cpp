#include <map>
#include <queue>

#include "live/coarse_cloth.h"

namespace toile {
namespace {

constexpr float least_spacing = 0.042F;
constexpr float standard_gravity = 9.81F;

/// Calls `visit(node, distance)` on each node within `reach` of the starts, the nearest first.
/// `each_step(node, take)` calls `take(neighbour, length)`.
void walk_outwards(std::span<const Index> starts, float reach, const auto& each_step, const auto& visit) {
    using Entry = std::tuple<float, Index, Index>;  // distance, node and start
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::map<Index, float> best;
    for (const Index start : starts) {
        queue.emplace(0, start, start);
        best[start] = 0;
    }
    while (!queue.empty()) {
        const Entry entry = queue.top();
        queue.pop();
        const float distance = std::get<0>(entry);
        if (distance > best[std::get<1>(entry)]) {
            continue;
        }
        visit(std::get<1>(entry), distance, std::get<2>(entry));
        each_step(std::get<1>(entry), [&](Index next, float length) {
            const auto known = best.find(next);
            if (distance + length < (known == best.end() ? reach : known->second)) {
                best[next] = distance + length;
                queue.emplace(distance + length, next, std::get<2>(entry));
            }
        });
    }
}

}  // namespace

CoarseCloth::CoarseCloth(const GarmentLie& lie, const std::vector<bool>& floating,
                         std::span<const LimbCapsule> capsules, std::span<const float> margins) {
    scatter(lie, floating);
    hang();
    for (Particle& particle : particles_) {
        particle.margins.resize(capsules.size());
        std::ranges::transform(
            capsules, margins, particle.margins.begin(),
            [&](const LimbCapsule& capsule, float margin) { return std::min(capsule.gap(particle.rest).gap, margin); });
    }
}

/// Picks particles evenly over the cloth, in the floating part and round its rim, and links those that are neighbours.
void CoarseCloth::scatter(const GarmentLie& lie, const std::vector<bool>& floating) {
    const auto along_mesh = [&](Index v, const auto& take) {
        for (const Index other : lie.rings[v]) {
            take(other, (lie.positions[other] - lie.positions[v]).norm());
        }
    };
    std::vector<Index> order;
    float area = 0;
    float longest = 0;
    for (const auto& [a, b, c] : lie.triangles) {
        if (floating[a]) {
            area += (lie.positions[b] - lie.positions[a]).cross(lie.positions[c] - lie.positions[a]).norm() / 2;
            longest = std::max(longest, (lie.positions[b] - lie.positions[a]).norm());
        }
    }
    const float spacing = std::max(least_spacing, std::sqrt(area / 1500));
    for (Index v = 0; v < floating.size(); ++v) {
        if (floating[v]) {
            order.push_back(v);
        }
    }
    const std::vector<Index> starts = std::exchange(order, {});
    walk_outwards(starts, 1.5F * spacing + longest, along_mesh,
                  [&](Index v, float /*distance*/, Index /*start*/) { order.push_back(v); });
    // Hems first, so that particles lie on them.

    std::ranges::stable_partition(order, [&](Index v) { return lie.rings.on_rim(v); });

    constexpr Index none = ~Index{0};
    std::vector<std::pair<float, Index>> owners(floating.size(), {TriangleTree::anywhere, none});
    std::map<std::pair<Index, Index>, float> distances;  // from a particle to a vertex
    const float reach = std::max(2.1F * spacing, 1.2F * longest);
    for (const Index vertex : order) {
        if (owners[vertex].first < spacing) {
            continue;
        }
        const auto particle = static_cast<Index>(particles_.size());
        particles_.push_back({.vertex = vertex, .rest = lie.positions[vertex], .free = floating[vertex]});
        walk_outwards(std::span(&vertex, 1), reach, along_mesh, [&](Index v, float distance, Index /*start*/) {
            owners[v] = std::min(owners[v], {distance, particle});
            distances[{particle, v}] = distance;
            const float weight = std::pow(1 - distance * distance / (reach * reach), 3.0F);
            holds_.push_back({v, particle, weight + 1e-6F, lie.positions[v] - lie.positions[vertex]});
        });
    }
    std::ranges::stable_sort(holds_, {}, &Hold::vertex);

    for (const Index v : order) {
        for (const Index other : lie.rings[v]) {
            const Index from = owners[v].second;
            const Index to = owners[other].second;
            if (from >= to || to == none || std::ranges::count(particles_[from].neighbours, to) > 0) {
                continue;
            }
            particles_[from].neighbours.push_back(to);
            particles_[to].neighbours.push_back(from);
            // A way along edges is some 7% longer than the straight one over the cloth.
            const float rest = (particles_[to].rest - particles_[from].rest).norm();
            const auto way = distances.find({from, particles_[to].vertex});
            links_.push_back(
                {from, to, rest, std::max(1.03F * rest, way == distances.end() ? 0 : 0.95F * way->second)});
        }
    }
    std::ranges::stable_sort(links_, std::greater(), [&](const Link& link) { return particles_[link.from].rest.y(); });
}

/// Tethers each particle to the one it hangs from. Only the part of its weight that
/// pulls along the tether acts on it: in the drape, the cloth's stiffness and the body bore the rest.
void CoarseCloth::hang() {
    std::vector<Index> held;
    for (Index p = 0; p < particles_.size(); ++p) {
        particles_[p].support = p;
        if (!particles_[p].free) {
            held.push_back(p);
        }
    }
    const auto downwards = [&](Index p, const auto& take) {
        for (const Index other : particles_[p].neighbours) {
            const Vec3 step = particles_[other].rest - particles_[p].rest;
            take(other, 2 * step.norm() + step.y());
        }
    };
    walk_outwards(held, TriangleTree::anywhere, downwards,
                  [&](Index p, float /*distance*/, Index start) { particles_[p].support = start; });
    for (Index p = 0; p < particles_.size(); ++p) {
        Particle& particle = particles_[p];
        const Vec3 down = particle.rest - particles_[particle.support].rest;
        particle.free = particle.support != p;
        particle.tether = down.norm();
        particle.gravity = standard_gravity * std::max(-down.normalized().y(), 0.0F) * down.normalized();
        for (const Index other : particle.neighbours) {
            particle.bulge += (particle.rest - particles_[other].rest) / static_cast<float>(particle.neighbours.size());
        }
    }
}

}  // namespace toile
