#include "toile/sketch/facets.h"

#include <mutex>
#include <numeric>

#include "toile/core/disjoint_sets.h"
#include "toile/core/error.h"
#include "toile/mesh/point_tree.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/mesh/weld.h"

namespace toile::sketch {
namespace {

/// Corners meet if they are nearer than this share of the mesh's size: files round their numbers.
constexpr float meeting = 1e-5F;
/// A heap of copies of one triangle must not take the square of their count.
constexpr std::size_t most_on_an_edge = 16;

/// One facet's use of an edge.
struct Side {
    Index low;
    Index high;
    Index corner;  ///< three for each facet

    auto operator<=>(const Side&) const = default;
};

bool is_collapsed(const Triangle& knots) {
    return knots[0] == knots[1] || knots[1] == knots[2] || knots[2] == knots[0];
}

/// Calls `visit` with the sides of each edge.
void for_each_edge(std::span<const Triangle> triangles, const auto& visit) {
    std::vector<Side> sides;
    sides.reserve(3 * triangles.size());
    for (Index corner = 0; corner < 3 * triangles.size(); ++corner) {
        if (const Triangle& triangle = triangles[corner / 3]; !is_collapsed(triangle)) {
            const auto [low, high] = std::minmax(triangle[corner % 3], triangle[(corner + 1) % 3]);
            sides.push_back({low, high, corner});
        }
    }
    std::ranges::sort(sides);
    for (auto first = sides.begin(); first != sides.end();) {
        const auto last = std::find_if(
            first, sides.end(), [&](const Side& side) { return side.low != first->low || side.high != first->high; });
        visit(std::span<const Side>(first, last));
        first = last;
    }
}

/// Only vertices on a border are joined, so that lips which touch do not grow together.
std::vector<Triangle> knots_of(std::vector<Triangle> triangles, std::span<const Vec3> positions) {
    std::vector<Index> border;
    for_each_edge(triangles, [&](std::span<const Side> sides) {
        if (sides.size() == 1) {
            border.insert(border.end(), {sides[0].low, sides[0].high});
        }
    });
    if (border.empty()) {
        return triangles;
    }
    std::ranges::sort(border);
    border.erase(std::ranges::unique(border).begin(), border.end());
    std::vector<Vec3> places(border.size());
    std::ranges::transform(border, places.begin(), [&](Index vertex) { return positions[vertex]; });
    const std::vector<Index> place_of = weld(places);

    const float reach = meeting * bounds(places).sizes().maxCoeff();
    const PointTree tree(places);
    DisjointSets groups(places.size());
    for (Index place = 0; place < places.size(); ++place) {
        for (const Index other : tree.neighbours(places[place], 4)) {
            if ((places[other] - places[place]).norm() <= reach) {
                groups.join(place, other);
            }
        }
    }
    std::vector<Index> knot_of(positions.size());
    std::iota(knot_of.begin(), knot_of.end(), 0);
    std::vector<std::optional<Index>> first_of(places.size());
    for (std::size_t k = 0; k < border.size(); ++k) {
        std::optional<Index>& first = first_of[groups.group_of(place_of[k])];
        first = knot_of[border[k]] = first.value_or(border[k]);
    }
    for (Triangle& triangle : triangles) {
        triangle = {knot_of[triangle[0]], knot_of[triangle[1]], knot_of[triangle[2]]};
    }
    return triangles;
}

Spot spot_of(const TrianglePoint& point) {
    const Vec3 shares = point.shares.cwiseMax(0);
    return {Vec3(shares[1], shares[2], 0) / shares.sum(), point.triangle};
}

}  // namespace

struct Facets::Connections {
    std::vector<Triangle> triangles;
    std::vector<Triangle> knots;
    std::vector<std::pair<Index, Index>> ranges;  ///< of `neighbours`, for each corner: the first, and the count
    std::vector<Index> neighbours;

    explicit Connections(const Mesh& mesh)
        : triangles(triangulate(*mesh.topology)),
          knots(knots_of(triangles, mesh.positions.to_vector())),
          ranges(3 * triangles.size()) {
        if (triangles.empty()) {
            throw Error("a canvas cannot be made of a mesh with no faces");
        }
        for_each_edge(knots, [&](std::span<const Side> sides) {
            sides = sides.first(std::min(sides.size(), most_on_an_edge));
            for (const Side& side : sides) {
                const auto first = static_cast<Index>(neighbours.size());
                for (const Side& other : sides) {
                    // A file that has each face twice, once for each side, must not fold a line back on itself.
                    if (!std::ranges::is_permutation(knots[other.corner / 3], knots[side.corner / 3])) {
                        neighbours.push_back(other.corner / 3);
                    }
                }
                ranges[side.corner] = {first, static_cast<Index>(neighbours.size()) - first};
            }
        });
    }
};

struct Facets::Shape {
    std::vector<Vec3> positions;

    explicit Shape(std::vector<Vec3> places) : positions(std::move(places)) {}

    const TriangleTree& tree(std::span<const Triangle> triangles) const {
        std::call_once(built_, [&] { tree_.emplace(positions, triangles); });
        return *tree_;
    }

private:
    mutable std::once_flag built_;
    mutable std::optional<TriangleTree> tree_;
};

Facets::Facets(const Mesh& mesh) : Facets(std::make_shared<const Connections>(mesh), mesh.positions.to_vector()) {}

Facets::Facets(std::shared_ptr<const Connections> connections, std::vector<Vec3> positions)
    : connections_(std::move(connections)), shape_(std::make_shared<const Shape>(std::move(positions))) {}

Facets Facets::moved(std::vector<Vec3> positions) const {
    TOILE_ASSERT(positions.size() == shape_->positions.size());
    return {connections_, std::move(positions)};
}

std::span<const Vec3> Facets::positions() const {
    return shape_->positions;
}

std::span<const Triangle> Facets::triangles() const {
    return connections_->triangles;
}

Vec3 Facets::position(const Spot& spot) const {
    const auto& [a, b, c] = connections_->triangles[spot.facet];
    const std::vector<Vec3>& at = shape_->positions;
    return at[a] + spot.at.x() * (at[b] - at[a]) + spot.at.y() * (at[c] - at[a]);
}

Vec3 Facets::normal(Index facet) const {
    const auto& [a, b, c] = connections_->triangles[facet];
    const std::vector<Vec3>& at = shape_->positions;
    const Vec3 area = (at[b] - at[a]).cross(at[c] - at[a]);
    return area.isZero(0) ? Vec3::UnitZ() : area.stableNormalized();
}

std::optional<Index> Facets::across(Index facet, int corner) const {
    const std::span<const Index> all = all_across(facet, corner);
    return all.empty() ? std::nullopt : std::optional(all.front());
}

std::span<const Index> Facets::all_across(Index facet, int corner) const {
    const auto [first, count] = connections_->ranges[3 * facet + corner];
    return std::span(connections_->neighbours).subspan(first, count);
}

const Triangle& Facets::knots(Index facet) const {
    return connections_->knots[facet];
}

std::optional<Spot> Facets::first_hit(const Ray& ray) const {
    if (!ray.origin.allFinite() || !ray.direction.allFinite()) {
        return std::nullopt;
    }
    const std::optional<TrianglePoint> hit = shape_->tree(triangles()).first_hit(ray);
    return hit ? std::optional(spot_of(*hit)) : std::nullopt;
}

Spot Facets::nearest(const Vec3& point) const {
    const auto has_area = [&](Index facet) { return !is_collapsed(knots(facet)); };
    const std::optional<TrianglePoint> found =
        point.allFinite() ? shape_->tree(triangles()).nearest(point, TriangleTree::anywhere, has_area) : std::nullopt;
    return found ? spot_of(*found) : Spot();
}

}  // namespace toile::sketch
