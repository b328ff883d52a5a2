#include "solver/surfaces.h"

#include <fmt/format.h>

#include <numeric>

#include "toile/cloth/sheet.h"
#include "toile/core/disjoint_sets.h"
#include "toile/mesh/weld.h"

namespace toile::draping {
namespace {

void check_points(std::span<const Vec3> points, std::size_t count, const char* owner) {
    if (points.size() != count) {
        throw Error(fmt::format("{} has {} points where {} are needed", owner, points.size(), count));
    }
    if (!std::ranges::all_of(points, [](const Vec3& point) { return point.allFinite(); })) {
        throw Error(fmt::format("{} has a point that is not finite", owner));
    }
}

std::vector<Vec3> collider_at(const Collider& collider, double time) {
    std::vector<Vec3> points = collider.motion ? collider.motion(time) : collider.positions;
    check_points(points, collider.positions.size(), "a collider");
    return points;
}

/// Cloth that is perfectly flat, and pushed exactly edgeways, would never buckle. The flaw is upwards, so that cloth
/// which is laid exactly on a surface is on top of it.
Spot flaw(Index vertex) {
    const auto noise = [&](double step) { return std::fmod(step * vertex * vertex, 1.0); };
    return 1e-6 * Spot(noise(0.7548776662) - 0.5, noise(0.6180339887) + 1, noise(0.5698402910) - 0.5, 0);
}

Spots starting_spots(const Layout& layout, const ClothWorld& world, const ClothState& start) {
    check_points(start.positions, layout.size(), "the state to start from");
    Spots spots(layout.size());
    for (Index v = 0; v < layout.size(); ++v) {
        const Index inner = layout.inner[v];
        spots[inner] = spot_of(start.positions[v]) + (layout.mobilities[inner] > 0 ? flaw(v) : Spot::Zero());
    }
    spots.emplace_back(0, world.floor.value_or(0), 0, 0);
    for (const Collider& collider : world.colliders) {
        std::ranges::transform(collider_at(collider, start.time), std::back_inserter(spots), spot_of);
    }
    return spots;
}

/// A collider's triangles, joined where its file split them for their UVs or normals.
std::vector<Triangle> joined_triangles(const Collider& collider, Index first) {
    std::vector<Vec3> places = collider.positions;
    const std::vector<Index> place_of = weld(places);
    std::vector<Index> vertex_at(places.size());
    for (auto v = static_cast<Index>(place_of.size()); v-- > 0;) {
        vertex_at[place_of[v]] = first + v;
    }
    std::vector<Triangle> triangles;
    for (Triangle triangle : collider.triangles) {
        for (Index& v : triangle) {
            if (v >= place_of.size()) {
                throw Error(fmt::format("a collider's triangle has vertex {}, but it has only {}", v, place_of.size()));
            }
            v = vertex_at[place_of[v]];
        }
        if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0]) {
            triangles.push_back(triangle);
        }
    }
    return triangles;
}

/// A piece is solid where each of its edges is run both ways, unless it faces inwards about all of the cloth: that is a
/// room.
void mark_solids(std::span<const Triangle> triangles, const Spots& spots, const Box& cloth, std::vector<Face>& faces) {
    const std::vector<Index> pieces = pieces_of(spots.size(), triangles);
    std::vector<std::array<Index, 2>> edges;
    edges.reserve(3 * triangles.size());
    std::vector<double> volumes(spots.size());
    std::vector<Box> boxes(spots.size());
    for (const auto& [a, b, c] : triangles) {
        edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
        boxes[pieces[a]].extend(position_at(spots[a])).extend(position_at(spots[b])).extend(position_at(spots[c]));
        const Spot& hub = spots[pieces[a]];
        volumes[pieces[a]] += (spots[a] - hub).dot((spots[b] - hub).cross3(spots[c] - hub));
    }
    const Lists runs(spots.size(), edges);
    for (const auto& [from, to] : edges) {
        if (runs.find(to, from) == nothing) {
            volumes[pieces[from]] = 0;
        }
    }
    for (Face& face : faces) {
        const Index piece = pieces[face.corners[0]];
        if (volumes[piece] > 1e-12) {
            face.solid = 1;
        } else if (volumes[piece] < -1e-12 && !boxes[piece].contains(cloth)) {
            face.solid = -1;
        }
    }
}

}  // namespace

Surfaces::Surfaces(const Layout& cloth_layout, const ClothWorld& cloth_world, const ClothState& start)
    : layout(cloth_layout),
      world(cloth_world),
      floor_vertex(layout.size()),
      from(starting_spots(layout, world, start)),
      to(from),
      excuses(from.size()),
      seams(from.size()),
      cloth(triangles_of(layout.cloth), from),
      radii_(layout.size()) {
    if (std::ranges::any_of(world.holds, [&](const LevelHold& hold) { return hold.vertex >= layout.size(); })) {
        throw Error("a hold needs a vertex of the cloth");
    }
    Index first = floor_vertex + 1;
    for (const Collider& collider : world.colliders) {
        check_points(collider.positions, collider.positions.size(), "a collider");
        if (const std::vector<Triangle> triangles = joined_triangles(collider, first); !triangles.empty()) {
            obstacles.push_back({&collider, first, PatchTree(triangles, from)});
            mark_solids(triangles, from, bounds(start.positions), obstacles.back().tree.faces);
        }
        first += static_cast<Index>(collider.positions.size());
    }
    DisjointSets sewn(from.size());
    for (const Stitch& stitch : layout.cloth.stitches) {
        sewn.join(stitch.from, stitch.to);
    }
    for (Index v = 0; v < seams.size(); ++v) {
        seams[v] = sewn.group_of(v);
    }
    for (Index v = 0; v < layout.size(); ++v) {
        radii_[v] = static_cast<float>(layout.cloth.fabrics[layout.fabric_of[v]].thickness) / 2 + clearance;
        largest_radius_ = std::max(largest_radius_, radii_[v]);
    }
}

double Surfaces::aim_at(double time) {
    double furthest = 0;
    const auto send = [&](Index vertex, const Vec3& place) {
        to[vertex] = spot_of(place);
        furthest = std::max(furthest, (to[vertex] - from[vertex]).squaredNorm());
    };
    for (Obstacle& obstacle : obstacles) {
        if (obstacle.collider->motion) {
            const std::vector<Vec3> points = collider_at(*obstacle.collider, time);
            for (Index v = 0; v < points.size(); ++v) {
                send(obstacle.first + v, points[v]);
            }
            obstacle.tree.refit(from, to);
        }
    }
    for (const Pins& pins : world.pins) {
        if (pins.motion) {
            const std::vector<Vec3> points = pins.motion(time);
            check_points(points, pins.vertices.size(), "an attachment");
            for (std::size_t i = 0; i < points.size(); ++i) {
                send(layout.inner[pins.vertices[i]], points[i]);
            }
        }
    }
    return std::sqrt(furthest);
}

}  // namespace toile::draping
