#include <map>

#include "canvas/hosts.h"
#include "toile/garment/drape.h"
#include "toile/mesh/triangle_tree.h"

namespace toile {
namespace {

/// A piece whose name has gone is taken to have been renamed or cut up if most of it still has cloth this near.
constexpr float still_there = 0.03F;

/// Each triangle's corners, from 0 to 1 across the box of its piece.
std::vector<Vec2> corner_places(const SewnGarment& garment) {
    std::vector<Eigen::AlignedBox2f> boxes(garment.pattern.pieces.size());
    std::vector<Vec2> places = garment.on_piece;
    for (std::size_t corner = 0; corner < places.size(); ++corner) {
        boxes[garment.triangles[corner / 3].fabric].extend(places[corner]);
    }
    for (std::size_t corner = 0; corner < places.size(); ++corner) {
        const Eigen::AlignedBox2f& box = boxes[garment.triangles[corner / 3].fabric];
        places[corner] = (places[corner] - box.min()).cwiseQuotient(box.sizes().cwiseMax(1e-6F));
    }
    return places;
}

/// The pieces are laid one over another, far enough apart for a search to stay on its own.
Vec3 stacked(const Vec2& place, std::size_t piece) {
    return {place.x(), place.y(), 4.0F * static_cast<float>(piece)};
}

/// Ties the vertices whose pieces the garment still has.
void tie_by_pattern(const SewnGarment& garment, const PatternPlaces& pattern, std::span<std::optional<HostTie>> ties) {
    const std::vector<Vec2> places = corner_places(garment);
    std::vector<Vec3> corners;
    std::vector<Triangle> apart;
    for (Index corner = 0; corner < places.size(); ++corner) {
        corners.push_back(stacked(places[corner], garment.triangles[corner / 3].fabric));
        if (corner % 3 == 0) {
            apart.push_back({corner, corner + 1, corner + 2});
        }
    }
    const TriangleTree tree(corners, apart);
    const std::vector<PatternPiece>& pieces = garment.pattern.pieces;
    for (std::size_t vertex = 0; vertex < ties.size(); ++vertex) {
        const auto piece = std::ranges::find(pieces, pattern.names[pattern.pieces[vertex]], &PatternPiece::name);
        if (const auto found = tree.nearest(stacked(pattern.places[vertex], piece - pieces.begin()), 2)) {
            ties[vertex] = {garment.triangles[found->triangle].corners, found->shares};
        }
    }
}

/// Facets of two pieces that meet at a seam must go on meeting, wherever each piece's own place would be.
void close_seams(const sketch::Facets& facets, std::span<std::optional<HostTie>> ties) {
    std::vector<std::optional<HostTie>> of_knots(ties.size());
    for (Index facet = 0; facet < facets.triangles().size(); ++facet) {
        for (int k = 0; k < 3; ++k) {
            if (std::optional<HostTie>& tie = ties[facets.triangles()[facet][k]]) {
                std::optional<HostTie>& first = of_knots[facets.knots(facet)[k]];
                tie = first = first.value_or(*tie);
            }
        }
    }
}

}  // namespace

void cut_into_pieces(const HostSurface& surface, CanvasPart& canvas) {
    const SewnGarment& garment = *surface.garment;
    PatternPlaces pattern;
    std::ranges::transform(garment.pattern.pieces, std::back_inserter(pattern.names), &PatternPiece::name);
    const std::vector<Vec2> places = corner_places(garment);
    std::map<std::pair<Index, Index>, Index> copies;
    std::vector<Vec3> positions;
    Topology topology;
    for (std::size_t t = 0; t < garment.triangles.size(); ++t) {
        const ClothTriangle& triangle = garment.triangles[t];
        Triangle corners{};
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [copy, is_new] = copies.try_emplace({triangle.fabric, triangle.corners[k]}, positions.size());
            corners[k] = copy->second;
            if (is_new) {
                positions.push_back(surface.positions[triangle.corners[k]]);
                pattern.pieces.push_back(triangle.fabric);
                pattern.places.push_back(places[3 * t + k]);
            }
        }
        topology.add_face(corners, std::span(places).subspan(3 * t, 3));
    }
    canvas.mesh = std::make_shared<const Mesh>(std::make_shared<const Topology>(std::move(topology)),
                                               ChunkedArray<Vec3>(positions));
    canvas.pattern = std::make_shared<const PatternPlaces>(std::move(pattern));
}

std::vector<HostTie> ties_to(const HostSurface& surface, const CanvasPart& canvas) {
    const Mesh& mesh = *canvas.mesh;
    const std::shared_ptr<const sketch::Facets> facets = rest_facets(canvas);
    if (mesh.positions.size() == surface.positions.size() &&
        std::ranges::equal(facets->triangles(), surface.triangles)) {
        return {};
    }
    std::vector<std::optional<HostTie>> found(mesh.positions.size());
    const PatternPlaces* pattern = canvas.pattern.get();
    if (pattern != nullptr && surface.garment) {
        tie_by_pattern(*surface.garment, *pattern, found);
        close_seams(*facets, found);
    }
    const TriangleTree tree(surface.positions, surface.triangles);
    std::vector<HostTie> ties;
    std::vector<int> nearness(pattern != nullptr ? pattern->names.size() : 0);
    for (std::size_t vertex = 0; vertex < found.size(); ++vertex) {
        if (!found[vertex]) {
            const TrianglePoint nearest =
                tree.nearest(mesh.positions[vertex]).value_or(TrianglePoint{.shares = Vec3::UnitX()});
            found[vertex] = {surface.triangles[nearest.triangle], nearest.shares};
            if (pattern != nullptr) {
                nearness[pattern->pieces[vertex]] += nearest.distance < still_there ? 1 : -1;
            }
        }
        ties.push_back(*found[vertex]);
    }
    // A piece that has gone shrinks to a point. What is drawn on it comes back with it.
    for (std::size_t vertex = 0; pattern != nullptr && vertex < ties.size(); ++vertex) {
        if (nearness[pattern->pieces[vertex]] < 0) {
            ties[vertex] = {surface.triangles.front()};
        }
    }
    return ties;
}

}  // namespace toile
