#include "surface/convex.h"

namespace toile::sketch {
namespace {

/// A wall that stands on a floor cuts it, though rounding may leave this share of its size between them.
constexpr float touching = 1e-5F;

/// A sheet or a facet, in the world.
struct Tile {
    std::array<Vec3, 4> places;
    std::size_t count;
    Box box;

    [[nodiscard]] std::span<const Vec3> corners() const { return std::span(places).first(count); }
    [[nodiscard]] float reach() const { return touching * box.sizes().maxCoeff(); }
};

std::vector<Tile> tiles_of(const Support& support, const Vec2& size) {
    std::vector<Tile> tiles;
    if (support.facets) {
        const auto at = [&](Index vertex) {
            return Vec3(support.world_from_canvas * support.facets->positions()[vertex]);
        };
        for (const auto& [a, b, c] : support.facets->triangles()) {
            tiles.push_back({{at(a), at(b), at(c), Vec3::Zero()}, 3});
        }
    } else {
        tiles.push_back({corners_of({support.world_from_canvas, size}), 4});
    }
    for (Tile& tile : tiles) {
        tile.box = bounds(tile.corners());
        const Vec3 margin = Vec3::Constant(tile.reach());
        tile.box = {tile.box.min() - margin, tile.box.max() + margin};
    }
    return tiles;
}

void add_cut(const Tile& a, const Tile& b, std::vector<std::array<Vec3, 2>>& lines) {
    const Plane first = plane_of(a.corners());
    const Plane second = plane_of(b.corners());
    if (const std::optional<Ray> line = common_line(first, second)) {
        const float reach = std::min(a.reach(), b.reach());
        const auto both =
            chord_of(a.corners(), second, *line, reach).intersection(chord_of(b.corners(), first, *line, reach));
        if (!both.isEmpty() && both.sizes()[0] > reach) {
            lines.push_back(
                {line->origin + both.min()[0] * line->direction, line->origin + both.max()[0] * line->direction});
        }
    }
}

/// Halves the longer list until few pairs are left whose boxes meet. It reorders both.
void add_cuts(std::span<Tile> these, std::span<Tile> those, std::vector<std::array<Vec3, 2>>& lines) {
    if (these.size() < those.size()) {
        std::swap(these, those);
    }
    Box box;
    std::ranges::for_each(these, [&](const Tile& tile) { box.extend(tile.box); });
    those = {those.begin(),
             std::ranges::partition(those, [&](const Tile& tile) { return tile.box.intersects(box); }).begin()};
    if (those.size() <= 4) {
        for (const Tile& that : those) {
            for (const Tile& tile : these) {
                if (tile.box.intersects(that.box)) {
                    add_cut(tile, that, lines);
                }
            }
        }
        return;
    }
    int axis = 0;
    box.sizes().maxCoeff(&axis);
    const std::size_t half = these.size() / 2;
    std::ranges::nth_element(these, these.begin() + half, {}, [&](const Tile& tile) { return tile.box.min()[axis]; });
    add_cuts(these.first(half), those, lines);
    add_cuts(these.subspan(half), those, lines);
}

}  // namespace

std::vector<std::array<Vec3, 2>> cut_lines(const Support& canvas, const Vec2& size, const Support& other,
                                           const Vec2& other_size) {
    std::vector<std::array<Vec3, 2>> lines;
    // Two canvases on one skin would cut each other along every edge.
    if (canvas.facets && other.facets && canvas.world_from_canvas.isApprox(other.world_from_canvas) &&
        std::ranges::equal(canvas.facets->positions(), other.facets->positions())) {
        return lines;
    }
    std::vector<Tile> these = tiles_of(canvas, size);
    std::vector<Tile> those = tiles_of(other, other_size);
    add_cuts(these, those, lines);
    return lines;
}

}  // namespace toile::sketch
