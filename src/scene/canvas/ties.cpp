#include <map>

#include "canvas/hosts.h"
#include "toile/garment/drape.h"
#include "toile/mesh/triangle_tree.h"

namespace toile {
namespace {

/// A piece whose name has gone is taken to have been renamed or cut up if most of it still has cloth this near.
constexpr float still_there = 0.03F;
constexpr int probe_steps = 4;
/// A ridge that runs between two probes may be this many times as high as they find it.
constexpr float unprobed = 1.25F;
constexpr float highest_lift = 0.01F;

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

/// Finds places of an earlier pattern on a garment.
class PatternFinder {
public:
    PatternFinder(const SewnGarment& garment, const PatternPlaces& pattern)
        : garment_(garment), tree_(stack_of(garment)) {
        const std::vector<PatternPiece>& pieces = garment.pattern.pieces;
        for (const std::string& name : pattern.names) {
            pieces_.push_back(std::ranges::find(pieces, name, &PatternPiece::name) - pieces.begin());
        }
    }

    /// Nothing if the garment no longer has that piece.
    [[nodiscard]] std::optional<HostTie> tie_at(const Vec2& place, Index piece) const {
        const std::optional<TrianglePoint> found = tree_.nearest(stacked(place, pieces_[piece]), 2);
        return found ? std::optional(HostTie{garment_.triangles[found->triangle].corners, found->shares})
                     : std::nullopt;
    }

private:
    static TriangleTree stack_of(const SewnGarment& garment) {
        const std::vector<Vec2> places = corner_places(garment);
        std::vector<Vec3> corners;
        std::vector<Triangle> apart;
        for (Index corner = 0; corner < places.size(); ++corner) {
            corners.push_back(stacked(places[corner], garment.triangles[corner / 3].fabric));
            if (corner % 3 == 0) {
                apart.push_back({corner, corner + 1, corner + 2});
            }
        }
        return {corners, apart};
    }

    const SewnGarment& garment_;
    TriangleTree tree_;
    std::vector<std::size_t> pieces_;  ///< the garment's, for each of the earlier pattern's
};

/// A lattice on each facet, without its corners.
std::vector<HostTies::Probe> probes_of(const CanvasPart& canvas, const PatternFinder& finder) {
    const Topology& topology = *canvas.mesh->topology;
    std::vector<HostTies::Probe> probes;
    for (Index facet = 0; facet < topology.face_count(); ++facet) {
        const std::span<const Vec2> places = std::span(topology.corner_uvs).subspan(3 * facet, 3);
        for (int i = 0; i < probe_steps; ++i) {
            for (int j = i == 0 ? 1 : 0; j < probe_steps && i + j <= probe_steps; ++j) {
                const Vec3 at = Vec3(i, j, 0) / probe_steps;
                const Vec2 place = places[0] + at.x() * (places[1] - places[0]) + at.y() * (places[2] - places[0]);
                if (const auto tie = finder.tie_at(place, canvas.pattern->pieces[topology.face(facet)[0]])) {
                    probes.push_back({{at, facet}, *tie});
                }
            }
        }
    }
    return probes;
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

HostTies ties_to(const HostSurface& surface, const CanvasPart& canvas) {
    const Mesh& mesh = *canvas.mesh;
    const std::shared_ptr<const sketch::Facets> facets = rest_facets(canvas);
    if (mesh.positions.size() == surface.positions.size() &&
        std::ranges::equal(facets->triangles(), surface.triangles)) {
        return {};
    }
    std::vector<std::optional<HostTie>> found(mesh.positions.size());
    const PatternPlaces* pattern = canvas.pattern.get();
    std::vector<HostTies::Probe> probes;
    if (pattern != nullptr && surface.garment) {
        const PatternFinder finder(*surface.garment, *pattern);
        for (std::size_t vertex = 0; vertex < found.size(); ++vertex) {
            found[vertex] = finder.tie_at(pattern->places[vertex], pattern->pieces[vertex]);
        }
        if (std::ranges::any_of(found, [](const auto& tie) { return tie && tie->shares.maxCoeff() < 0.99F; })) {
            probes = probes_of(canvas, finder);
        }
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
    return {std::move(ties), std::move(probes)};
}

std::vector<Vec3> HostTies::positions_on(std::vector<Vec3> host, const sketch::Facets& rest) const {
    if (vertices.empty()) {
        return host;
    }
    std::vector<Vec3> positions(vertices.size());
    std::ranges::transform(vertices, positions.begin(), [&](const HostTie& tie) { return tie.on(host); });
    if (probes.empty()) {
        return positions;
    }
    // By knots, so that seams stay closed.
    std::vector<Vec3> normals(positions.size(), Vec3::Zero());
    std::vector<float> lifts(positions.size());
    std::vector<std::optional<Index>> knot_of(positions.size());
    const sketch::Facets sunk = rest.moved(positions);
    for (auto probe = probes.begin(); probe != probes.end();) {
        const Index facet = probe->spot.facet;
        const Vec3 normal = sunk.normal(facet);
        const Triangle& knots = rest.knots(facet);
        Vec3 lift(lifts[knots[0]], lifts[knots[1]], lifts[knots[2]]);
        for (; probe != probes.end() && probe->spot.facet == facet; ++probe) {
            const Vec3 shares(1 - probe->spot.at.sum(), probe->spot.at.x(), probe->spot.at.y());
            const float depth = unprobed * normal.dot(probe->tie.on(host) - sunk.position(probe->spot));
            lift += std::max(depth - shares.dot(lift), 0.0F) / shares.squaredNorm() * shares;
        }
        for (int k = 0; k < 3; ++k) {
            knot_of[rest.triangles()[facet][k]] = knots[k];
            normals[knots[k]] += normal;
            lifts[knots[k]] = std::min(lift[k], highest_lift);
        }
    }
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        if (const std::optional<Index> knot = knot_of[vertex]) {
            positions[vertex] += lifts[*knot] * normals[*knot].normalized();
        }
    }
    return positions;
}

}  // namespace toile
