#pragma once

#include <memory>
#include <optional>

#include "toile/sketch/stroke.h"

namespace toile::sketch {

/// The surface of a canvas that is no plane: curved, polyhedral, or a skin. A facet is one triangle of its mesh, in
/// the order of `triangulate`. Copies are cheap, and any thread may read it.
///
/// Functions of this module take a `const Facets*`, which is null for the unbounded plane z = 0 that faces +Z.
class Facets {
public:
    /// Triangles that meet are neighbours whether or not they share their vertices. Throws Error if it has no face.
    explicit Facets(const Mesh& mesh);

    /// The same facets with their vertices elsewhere. It takes no longer than the move of its argument.
    [[nodiscard]] Facets moved(std::vector<Vec3> positions) const;

    [[nodiscard]] std::span<const Vec3> positions() const;
    [[nodiscard]] std::span<const Triangle> triangles() const;

    [[nodiscard]] Vec3 position(const Spot& spot) const;
    [[nodiscard]] Vec3 normal(Index facet) const;
    /// The facet beyond the edge from a corner to the next; nothing at a border.
    [[nodiscard]] std::optional<Index> across(Index facet, int corner) const;
    /// All of them, where more than two facets share that edge.
    [[nodiscard]] std::span<const Index> all_across(Index facet, int corner) const;
    /// A number for each of its corners, which corners that meet have in common.
    [[nodiscard]] const Triangle& knots(Index facet) const;

    /// From either side. The first search of these positions builds a tree.
    [[nodiscard]] std::optional<Spot> first_hit(const Ray& ray) const;
    [[nodiscard]] Spot nearest(const Vec3& point) const;

private:
    struct Connections;
    struct Shape;
    Facets(std::shared_ptr<const Connections> connections, std::vector<Vec3> positions);

    std::shared_ptr<const Connections> connections_;
    std::shared_ptr<const Shape> shape_;
};

/// In the canvas's frame.
[[nodiscard]] inline Vec3 position_on(const Facets* facets, const Spot& spot) {
    return facets != nullptr ? facets->position(spot) : spot.at;
}

}  // namespace toile::sketch
