#include "solver/layout.h"

#include <fmt/format.h>

#include "toile/cloth/sheet.h"

namespace toile::draping {
namespace {

void check_vertex(const Cloth& cloth, Index vertex, const char* user) {
    if (vertex >= cloth.positions.size()) {
        throw Error(fmt::format("{} has vertex {}, but the cloth has only {}", user, vertex, cloth.positions.size()));
    }
}

void check_fabric(const Fabric& fabric) {
    for (const double figure : {fabric.density, fabric.warp, fabric.weft, fabric.shear, fabric.bending,
                                fabric.strain_limit, fabric.thickness}) {
        if (!std::isfinite(figure) || figure <= 0) {
            throw Error(
                fmt::format("the fabric '{}' has a weight, stiffness or size that is not positive", fabric.name));
        }
    }
}

void check(const Cloth& cloth, std::span<const Pins> pins) {
    if (cloth.triangles.empty() || cloth.positions.size() > Cloth::max_vertices) {
        throw Error(fmt::format("cloth needs at least one triangle, and at most {} vertices", Cloth::max_vertices));
    }
    if (!cloth.rest_shape.empty() && cloth.rest_shape.size() != cloth.positions.size()) {
        throw Error("the cloth's shape of rest has another number of vertices");
    }
    std::ranges::for_each(cloth.fabrics, check_fabric);
    std::vector<bool> used(cloth.positions.size());
    for (std::size_t t = 0; t < cloth.triangles.size(); ++t) {
        const ClothTriangle& triangle = cloth.triangles[t];
        const auto [a, b, c] = triangle.corners;
        for (const Index v : triangle.corners) {
            check_vertex(cloth, v, "a triangle");
            used[v] = true;
        }
        if (a == b || b == c || c == a || !std::isnormal(flat_area(triangle))) {
            throw Error(fmt::format("triangle {} of the cloth has no area", t));
        }
        if (triangle.fabric >= cloth.fabrics.size()) {
            throw Error(fmt::format("triangle {} of the cloth has no fabric", t));
        }
    }
    for (std::size_t v = 0; v < used.size(); ++v) {
        if (!used[v]) {
            throw Error(fmt::format("vertex {} of the cloth is in no triangle", v));
        }
        if (!cloth.positions[v].allFinite() || (!cloth.rest_shape.empty() && !cloth.rest_shape[v].allFinite())) {
            throw Error(fmt::format("vertex {} of the cloth is not finite", v));
        }
    }
    for (const Stitch& stitch : cloth.stitches) {
        check_vertex(cloth, std::max(stitch.from, stitch.to), "a stitch");
    }
    for (const Elastic& elastic : cloth.elastics) {
        check_vertex(cloth, std::max(elastic.from, elastic.to), "an elastic");
        if (!std::isfinite(elastic.stiffness / elastic.length) || elastic.length < 0 || elastic.stiffness < 0) {
            throw Error("an elastic needs a length and a stiffness");
        }
    }
    for (const Crease& crease : cloth.creases) {
        check_vertex(cloth, std::max(crease.from, crease.to), "a crease");
    }
    for (const Pins& held : pins) {
        for (const Index v : held.vertices) {
            check_vertex(cloth, v, "a pin");
        }
    }
}

Cloth renumbered(const Cloth& given, std::span<const Index> inner) {
    Cloth cloth = given;
    for (std::size_t v = 0; v < inner.size(); ++v) {
        cloth.positions[inner[v]] = given.positions[v];
        if (!given.rest_shape.empty()) {
            cloth.rest_shape[inner[v]] = given.rest_shape[v];
        }
    }
    for (ClothTriangle& triangle : cloth.triangles) {
        for (Index& v : triangle.corners) {
            v = inner[v];
        }
    }
    std::ranges::stable_sort(cloth.triangles, {}, [](const ClothTriangle& t) { return std::ranges::min(t.corners); });
    for (Stitch& stitch : cloth.stitches) {
        stitch = {inner[stitch.from], inner[stitch.to]};
    }
    std::erase_if(cloth.stitches, [](const Stitch& stitch) { return stitch.from == stitch.to; });
    for (Elastic& elastic : cloth.elastics) {
        elastic.from = inner[elastic.from];
        elastic.to = inner[elastic.to];
    }
    for (Crease& crease : cloth.creases) {
        crease = {inner[crease.from], inner[crease.to], crease.angle};
    }
    return cloth;
}

/// Every two different vertices of each set that `set_of` gives.
Lists pairs_within(const Layout& layout, const auto& set_of) {
    std::vector<std::array<Index, 2>> around;
    around.reserve(layout.cloth.triangles.size() * set_of(0).size());
    for (Index t = 0; t < layout.cloth.triangles.size(); ++t) {
        for (const Index v : set_of(t)) {
            around.push_back({v, t});
        }
    }
    const Lists sets(layout.cloth.positions.size(), around);
    Lists lists;
    std::vector<Index> others;
    for (Index v = 0; v < layout.cloth.positions.size(); ++v) {
        others.clear();
        for (const Index t : sets.of(v)) {
            std::ranges::remove_copy(set_of(t), std::back_inserter(others), v);
        }
        std::ranges::sort(others);
        std::ranges::unique_copy(others, std::back_inserter(lists.entries));
        lists.starts.push_back(static_cast<Index>(lists.entries.size()));
    }
    return lists;
}

std::vector<std::array<Index, 3>> triangles_beyond(const Layout& layout) {
    const auto& triangles = layout.cloth.triangles;
    const auto side = [&](Index t, int corner) {
        const auto [low, high] =
            std::minmax(triangles[t].corners[(corner + 1) % 3], triangles[t].corners[(corner + 2) % 3]);
        return layout.neighbours.find(low, high);
    };
    std::vector<std::array<Index, 2>> uses;
    uses.reserve(3 * triangles.size());
    for (Index t = 0; t < triangles.size(); ++t) {
        for (int corner = 0; corner < 3; ++corner) {
            uses.push_back({side(t, corner), t});
        }
    }
    const Lists users(layout.neighbours.entries.size(), uses);
    std::vector<bool> creased(layout.neighbours.entries.size());
    for (const auto& [from, to, angle] : layout.cloth.creases) {
        if (const Index entry = layout.neighbours.find(std::min(from, to), std::max(from, to)); entry != nothing) {
            creased[entry] = true;
        }
    }
    std::vector<std::array<Index, 3>> beyond(triangles.size());
    for (Index t = 0; t < triangles.size(); ++t) {
        for (int corner = 0; corner < 3; ++corner) {
            const auto both = users.of(side(t, corner));
            beyond[t][corner] = both.size() == 2 && !creased[side(t, corner)] ? both[0] + both[1] - t : nothing;
        }
    }
    return beyond;
}

}  // namespace

float flat_area(const ClothTriangle& triangle) {
    const Vec2 a = triangle.flat[1] - triangle.flat[0];
    const Vec2 b = triangle.flat[2] - triangle.flat[0];
    return std::abs(a.x() * b.y() - a.y() * b.x()) / 2;
}

std::array<Index, 6> corners_and_flaps(const Layout& layout, Index triangle) {
    const auto [a, b, c] = layout.cloth.triangles[triangle].corners;
    std::array<Index, 6> all{a, b, c, a, a, a};
    for (int corner = 0; corner < 3; ++corner) {
        if (const Index other = layout.beyond[triangle][corner]; other != nothing) {
            const auto [d, e, f] = layout.cloth.triangles[other].corners;
            all[3 + corner] = d + e + f - (a + b + c - all[corner]);
        }
    }
    return all;
}

Layout::Layout(const Cloth& given, std::span<const Pins> pins) {
    check(given, pins);
    const std::size_t count = given.positions.size();
    const std::vector<Index> order = compact_order(given.positions, pieces_of(count, triangles_of(given)));
    inner.resize(count);
    for (Index v = 0; v < count; ++v) {
        inner[order[v]] = v;
    }
    cloth = renumbered(given, inner);
    pieces = pieces_of(count, triangles_of(cloth));
    neighbours = pairs_within(*this, [&](Index t) { return cloth.triangles[t].corners; });
    beyond = triangles_beyond(*this);
    stencil = pairs_within(*this, [&](Index t) { return corners_and_flaps(*this, t); });

    masses.resize(count);
    areas.resize(count);
    fabric_of.resize(count);
    layers.resize(count);
    rooms.resize(count, std::numeric_limits<float>::max());
    for (const ClothTriangle& triangle : cloth.triangles) {
        const float third = flat_area(triangle) / 3;
        const auto& [a, b, c] = triangle.flat;
        const float height = 6 * third / std::max({(a - b).norm(), (b - c).norm(), (c - a).norm()});
        for (const Index v : triangle.corners) {
            rooms[v] = std::min(rooms[v], height);
            areas[v] += third;
            masses[v] += third * static_cast<float>(cloth.fabrics[triangle.fabric].density);
            fabric_of[v] = triangle.fabric;
            layers[v] = triangle.layer;
        }
    }
    stitched.resize(count);
    for (const Stitch& stitch : cloth.stitches) {
        stitched[stitch.from] = stitched[stitch.to] = true;
    }
    mobilities.resize(count);
    std::ranges::transform(masses, mobilities.begin(), [](float mass) { return 1 / mass; });
    for (const Pins& held : pins) {
        for (const Index v : held.vertices) {
            mobilities[inner[v]] = 0;
        }
    }
}

}  // namespace toile::draping
