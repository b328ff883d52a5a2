#include "sew/triangulation.h"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include <optional>

namespace toile::sewing {

std::vector<Triangle> delaunay_triangles(std::vector<Vec2>& points, std::span<const Side> sides) {
    using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
    using Vertex = CGAL::Triangulation_vertex_base_with_info_2<std::optional<Index>, Kernel>;
    using Store = CGAL::Triangulation_data_structure_2<Vertex, CGAL::Constrained_triangulation_face_base_2<Kernel>>;
    using Delaunay = CGAL::Constrained_Delaunay_triangulation_2<Kernel, Store, CGAL::Exact_predicates_tag>;

    Delaunay delaunay;
    std::vector<Delaunay::Vertex_handle> vertices(points.size());
    for (Index v = 0; v < points.size(); ++v) {
        vertices[v] =
            delaunay.insert({points[v].x(), points[v].y()}, v > 0 ? vertices[v - 1]->face() : Delaunay::Face_handle());
        vertices[v]->info() = vertices[v]->info().value_or(v);
    }
    for (const auto& [from, to] : sides) {
        if (vertices[from] != vertices[to]) {
            delaunay.insert_constraint(vertices[from], vertices[to]);
        }
    }
    const auto number = [&](const Delaunay::Vertex_handle& vertex) {
        std::optional<Index>& known = vertex->info();
        if (!known) {
            known = static_cast<Index>(points.size());
            points.emplace_back(vertex->point().x(), vertex->point().y());
        }
        return *known;
    };
    std::vector<Triangle> triangles;
    triangles.reserve(delaunay.number_of_faces());
    for (const auto& face : delaunay.finite_face_handles()) {
        triangles.push_back({number(face->vertex(0)), number(face->vertex(1)), number(face->vertex(2))});
    }
    return triangles;
}

}  // namespace toile::sewing
