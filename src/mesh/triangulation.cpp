#include "toile/mesh/triangulation.h"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Spatial_sort_traits_adapter_2.h>
#include <CGAL/Triangulation_face_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>
#include <CGAL/property_map.h>
#include <CGAL/spatial_sort.h>

#include <numeric>
#include <optional>

namespace toile {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Vertex = CGAL::Triangulation_vertex_base_with_info_2<std::optional<Index>, Kernel>;
using Face =
    CGAL::Triangulation_face_base_with_info_2<Index, Kernel, CGAL::Constrained_triangulation_face_base_2<Kernel>>;
using Store = CGAL::Triangulation_data_structure_2<Vertex, Face>;
using Delaunay = CGAL::Constrained_Delaunay_triangulation_2<Kernel, Store, CGAL::Exact_predicates_tag>;

std::vector<LinkedTriangle> triangulated(std::vector<Vec2>& points, std::span<const Side> sides, bool sort) {
    std::vector<Kernel::Point_2> places;
    places.reserve(points.size());
    for (const Vec2& point : points) {
        places.emplace_back(point.x(), point.y());
    }
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    if (sort && !places.empty()) {
        using Places = CGAL::Pointer_property_map<Kernel::Point_2>::type;
        CGAL::spatial_sort(order.begin(), order.end(),
                           CGAL::Spatial_sort_traits_adapter_2<Kernel, Places>(CGAL::make_property_map(places)));
    }

    Delaunay delaunay;
    std::vector<Delaunay::Vertex_handle> vertices(points.size());
    Delaunay::Face_handle near;
    for (const Index v : order) {
        vertices[v] = delaunay.insert(places[v], near);
        vertices[v]->info() = std::min(vertices[v]->info().value_or(v), v);
        near = vertices[v]->face();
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
    Index count = 0;
    for (const auto& face : delaunay.finite_face_handles()) {
        face->info() = count++;
    }
    std::vector<LinkedTriangle> triangles(count);
    for (const auto& face : delaunay.finite_face_handles()) {
        LinkedTriangle& triangle = triangles[face->info()];
        for (int corner = 0; corner < 3; ++corner) {
            const int opposite = (corner + 2) % 3;
            const Delaunay::Face_handle beyond = face->neighbor(opposite);
            triangle.corners[corner] = number(face->vertex(corner));
            triangle.across[corner] = delaunay.is_infinite(beyond) ? LinkedTriangle::outside : beyond->info();
            triangle.on_side[corner] = face->is_constrained(opposite);
        }
    }
    return triangles;
}

}  // namespace

std::vector<Triangle> delaunay_triangles(std::vector<Vec2>& points, std::span<const Side> sides) {
    const std::vector<LinkedTriangle> linked = triangulated(points, sides, false);
    std::vector<Triangle> triangles(linked.size());
    std::ranges::transform(linked, triangles.begin(), &LinkedTriangle::corners);
    return triangles;
}

std::vector<LinkedTriangle> linked_delaunay_triangles(std::vector<Vec2>& points, std::span<const Side> sides) {
    return triangulated(points, sides, true);
}

}  // namespace toile
