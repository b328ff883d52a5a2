#include "solver/ties.h"

namespace toile::draping {
namespace {

Link link_between(Index from, Index to) {
    return {.vertices = {to, from, from, from}, .weights = Quad(1, -1, 0, 0)};
}

/// The same in every direction, and slack once the link's sum has moved by `lack`.
Link drawn_by(Link link, const Quad& lack, float stiffness) {
    link.stiffness = uniform_tile(stiffness);
    link.force = stiffness * lack;
    return link;
}

Quad at_most(const Quad& vector, float length) {
    return vector * (length / std::max(vector.norm(), length));
}

const Fabric& fabric_at(const Layout& layout, Index vertex) {
    return layout.cloth.fabrics[layout.fabric_of[vertex]];
}

/// The tension, in N/m, that takes a vertex's weaker yarn well towards its limit.
float safe_tension(const Layout& layout, Index vertex) {
    const Fabric& fabric = fabric_at(layout, vertex);
    return static_cast<float>(8 * std::min(fabric.warp, fabric.weft) * fabric.strain_limit);
}

}  // namespace

void add_stitches(const Layout& layout, const Stride& stride, const Spots& positions, std::vector<Link>& links) {
    if (layout.cloth.stitches.empty()) {
        return;
    }
    const float pace = 0.7F * stride.length;
    // A stitch at the end of an elastic must outpull it.
    std::vector<float> rivals(layout.size());
    for (const Elastic& elastic : layout.cloth.elastics) {
        const float strain = between(stride.from[elastic.from], stride.from[elastic.to]).norm() / elastic.length - 1;
        for (const Index end : {elastic.from, elastic.to}) {
            rivals[end] = std::max(rivals[end], elastic.stiffness * strain);
        }
    }
    for (const auto& [from, to] : layout.cloth.stitches) {
        const Quad open = between(stride.from[from], stride.from[to]);
        const Quad closing = at_most(open, pace);
        const float width = std::sqrt(layout.areas[from] + layout.areas[to]);
        // From afar it pulls gently, so that panels turn and fold into place and are not torn there.
        const float pull = std::clamp(std::pow(0.02F / std::max(open.norm(), 0.02F), 1.5F), 0.03F, 1.0F) *
                               safe_tension(layout, from) * width +
                           3 * std::max(rivals[from], rivals[to]);
        const Fabric& fabric = fabric_at(layout, from);
        const auto shut = static_cast<float>(20 * std::max({fabric.warp, fabric.weft, 200.0}));
        // The last millimetres are drawn harder, or a seam under strain would never quite close.
        const float snap = std::max(1.0F, width / std::max(open.norm(), 1e-6F));
        const float stiffness = std::min(shut, snap * pull / std::max(closing.norm(), 1e-9F));
        links.push_back(
            drawn_by(link_between(from, to), open - closing - between(positions[from], positions[to]), stiffness));
    }
}

void add_creases(std::span<const CreaseHinge> creases, const Spots& positions, std::vector<Link>& links) {
    for (const CreaseHinge& crease : creases) {
        const auto spoke = [&](int i) { return between(positions[crease.vertices[0]], positions[crease.vertices[i]]); };
        const CreaseShape shape = crease.shape(spoke(1), spoke(2), spoke(3));
        const float torque = crease.stiffness * std::clamp(shape.excess, -1.0F, 1.0F);
        // A link for each flap, each as stiff as both together can be.
        for (int flap = 0; flap < 2; ++flap) {
            const Quad& normal = shape.normals[flap];
            links.push_back({crease.vertices, crease.levers[flap], torque * normal,
                             outer(2 * crease.stiffness * normal, normal, std::abs(torque))});
        }
    }
}

void add_elastics(const Layout& layout, const Stride& stride, const Spots& positions, std::vector<Link>& links) {
    for (const Elastic& elastic : layout.cloth.elastics) {
        const Quad span = between(positions[elastic.from], positions[elastic.to]);
        const float length = span.norm();
        const float before = between(stride.from[elastic.from], stride.from[elastic.to]).norm();
        if (std::max(length, before) <= elastic.length || length == 0) {
            continue;
        }
        // Let go at once from far beyond its length, it would crush the cloth before that could gather.
        const float slack_length = std::max(elastic.length, before * (1 - 8 * stride.length));
        const float full = elastic.stiffness / elastic.length;
        const float rate = before > slack_length ? full * (before - elastic.length) / (before - slack_length) : full;
        const float tension = rate * std::max(length - slack_length, 0.0F);
        Link& link = links.emplace_back(link_between(elastic.from, elastic.to));
        const Quad direction = span / length;
        link.force = -tension * direction;
        link.stiffness = outer((rate - tension / length) * direction, direction, tension / length);
    }
}

void add_holds(const Layout& layout, std::span<const LevelHold> holds, const Spots& positions,
               std::vector<Link>& links) {
    constexpr float stiffness = 100;
    for (const auto& [given, height] : holds) {
        const Index v = layout.inner[given];
        links.push_back({{v, v, v, v},
                         Quad::UnitX(),
                         stiffness * static_cast<float>(height - positions[v].y()) * Quad::UnitY(),
                         outer(stiffness * Quad::UnitY(), Quad::UnitY())});
    }
}

void add_grips(const Layout& layout, std::span<const Grip> grips, const Stride& stride, const Spots& positions,
               std::vector<Link>& links) {
    const float pace = 3 * stride.length;
    for (const auto& [vertex, target] : grips) {
        float mass = 0;
        for (Index v = 0; v < layout.size(); ++v) {
            mass += layout.cloth.stitches.empty() && layout.pieces[v] != layout.pieces[vertex] ? 0 : layout.masses[v];
        }
        const float most_force = 3 * 9.81F * mass;
        const Quad way = at_most(between(stride.from[vertex], spot_of(target)), pace);
        links.push_back(drawn_by({.vertices = {vertex, vertex, vertex, vertex}, .weights = Quad::UnitX()},
                                 way - between(stride.from[vertex], positions[vertex]),
                                 most_force / std::max(way.norm(), 0.003F)));
    }
}

}  // namespace toile::draping
