#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "toile/mesh/triangle_tree.h"
#include "toile/skin/skin_graph.h"

namespace toile::bind {

/// Where a ray passes through a Solid's surface.
struct Crossing {
    float distance = 0;
    int outwards = 0;  ///< 1 where it leaves, and -1 where it enters
    Index shell = 0;
};

/// A figure's meshes as one thing with an inside, even where they are open, overlap or are wound the wrong way.
struct Solid {
    std::shared_ptr<const SkinGraph> graph;
    std::vector<Triangle> triangles;  ///< of the graph's nodes: each once, and anticlockwise from outside
    TriangleTree tree;
    std::vector<Vec3> face_normals;
    std::vector<Vec3> normals;  ///< of the nodes
    std::vector<float> areas;   ///< of the nodes; 0 for one in no triangle
    Box box;
    float size = 0;  ///< the box's diagonal

    /// Throws Error if there is no face with an area.
    explicit Solid(const Figure& figure);
    /// `faces` must already be wound from outside.
    Solid(std::shared_ptr<const SkinGraph> nodes, std::vector<Triangle> faces);

    [[nodiscard]] const Vec3& place(Index node) const { return graph->places[node]; }
    [[nodiscard]] Index shell_of(Index triangle) const { return graph->shells[triangles[triangle][0]]; }

    /// The nearest first.
    [[nodiscard]] std::vector<Crossing> crossings(const Ray& ray, float reach = TriangleTree::anywhere) const;

    /// By the generalised winding number (Jacobson et al. 2013), which holes only weaken. The surface counts as inside.
    [[nodiscard]] bool holds(const Vec3& point) const;

    /// How far a ray from inside goes before it has left every part; nothing if it escapes through a hole.
    [[nodiscard]] std::optional<float> way_out(const Ray& ray) const;

    /// The centre of the largest ball inside a shell that touches it at `point`: a point of the medial axis.
    [[nodiscard]] Vec3 medial_point(const Vec3& point, const Vec3& normal, Index shell) const;
};

/// Some dozens of unit vectors, spread evenly.
[[nodiscard]] std::span<const Vec3> all_directions();

}  // namespace toile::bind
