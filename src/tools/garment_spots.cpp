#include "toile/tools/garment_spots.h"

#include <cmath>

#include "toile/mesh/ray_cast.h"

namespace toile {
namespace {

Topology topology_of(std::span<const Triangle> triangles, std::size_t vertex_count) {
    Topology topology{.vertex_count = static_cast<Index>(vertex_count)};
    for (const Triangle& triangle : triangles) {
        topology.corner_vertices.insert(topology.corner_vertices.end(), triangle.begin(), triangle.end());
        topology.face_starts.push_back(static_cast<Index>(topology.corner_vertices.size()));
    }
    return topology;
}

}  // namespace

SeenGarment::SeenGarment(std::shared_ptr<const Pattern> drawn, std::shared_ptr<const SewnGarment> sewn,
                         std::vector<Vec3> positions)
    : drawn_(std::move(drawn)),
      sewn_(std::move(sewn)),
      triangles_(triangles_of(*sewn_)),
      positions_(std::move(positions)) {}

const PatternPiece* SeenGarment::drawn_piece(std::string_view name) const {
    const auto found = std::ranges::find(drawn_->pieces, name, &PatternPiece::name);
    return found == drawn_->pieces.end() ? nullptr : &*found;
}

const std::string& SeenGarment::piece_name(Index triangle) const {
    return sewn_->pattern.pieces.at(sewn_->triangles[triangle].fabric).name;
}

Mat3 SeenGarment::weights_from_piece(Index triangle) const {
    Mat3 flat;
    for (Index c = 0; c < 3; ++c) {
        flat.col(c) = sewn_->on_piece[3 * triangle + c].homogeneous();
    }
    return flat.inverse();
}

Mat3 SeenGarment::corners(Index triangle) const {
    Mat3 points;
    for (Index c = 0; c < 3; ++c) {
        points.col(c) = positions_[triangles_[triangle][c]];
    }
    return points;
}

std::optional<GarmentSpot> SeenGarment::spot(const Ray& ray) const {
    const auto hit = cast_ray(topology_of(triangles_, positions_.size()), positions_, ray);
    if (!hit) {
        return std::nullopt;
    }
    const Index triangle = hit->point.face;
    const std::span flat = std::span(sewn_->on_piece).subspan(3 * std::size_t{triangle}, 3);
    const Vec2 point = flat[0] + hit->point.at.x() * (flat[1] - flat[0]) + hit->point.at.y() * (flat[2] - flat[0]);
    const EdgeSpan named = drawn_span(*drawn_, {.piece = piece_name(triangle)});
    const PatternPiece* piece = drawn_piece(named.piece);
    if (piece == nullptr) {
        return std::nullopt;
    }
    bool twin = named.mirrored;
    if (piece->mirroring == Mirroring::fold) {
        const EdgePath fold = edge_path(*piece, piece->fold_edge);
        twin = fold.direction_at(0).unitOrthogonal().dot(point - fold.at(0)) < 0;
    }
    return GarmentSpot{
        {.pick = {PatternPick::Kind::piece, piece->name, twin}, .mark = twin ? twin_from_drawn(*piece) * point : point},
        triangle,
        ray.origin + hit->distance * ray.direction};
}

Mesh SeenGarment::cover(std::string_view piece, float lift) const {
    const std::string twin = twin_name(piece);
    std::vector<Triangle> own;
    for (Index t = 0; t < triangles_.size(); ++t) {
        if (piece_name(t) == piece || piece_name(t) == twin) {
            own.push_back(triangles_[t]);
        }
    }
    const auto topology = std::make_shared<const Topology>(topology_of(own, positions_.size()));
    std::vector<Vec3> lifted = vertex_normals(*topology, positions_);
    for (std::size_t v = 0; v < lifted.size(); ++v) {
        lifted[v] = positions_[v] + lift * lifted[v];
    }
    return {topology, ChunkedArray<Vec3>(lifted)};
}

std::vector<Vec3> SeenGarment::line(const EdgeSpan& span) const {
    const PatternPiece* piece = drawn_piece(span.piece);
    if (piece == nullptr || (span.mirrored && piece->mirroring == Mirroring::none)) {
        return {};
    }
    const EdgeSpan named = whole_span(*drawn_, span);
    const auto edge = std::ranges::find_if(sewn_->edges, [&](const SewnEdge& sewn) {
        return sewn.edge == named.edge && sewn_->pattern.pieces[sewn.piece].name == named.piece;
    });
    std::vector<Vec3> points;
    if (edge != sewn_->edges.end()) {
        for (std::size_t i = 0; i < edge->vertices.size(); ++i) {
            if ((edge->shares[i] - named.from) * (edge->shares[i] - named.to) <= 1e-4F) {
                points.push_back(positions_[edge->vertices[i]]);
            }
        }
    } else if (std::ranges::count(edge_names(*piece), span.edge) > 0) {
        // A fold, or a line that is only drawn, is not in the mesh.
        const EdgePath path = edge_path(*piece, span.edge);
        constexpr int steps = 32;
        for (int i = 0; i <= steps; ++i) {
            const Vec2 flat = path.at(std::lerp(span.from, span.to, static_cast<float>(i) / steps));
            if (const auto point = position_of(span.piece, span.mirrored, flat)) {
                points.push_back(*point);
            }
        }
    }
    return points;
}

std::optional<Vec3> SeenGarment::position_of(std::string_view piece, bool twin, const Vec2& point) const {
    const PatternPiece* drawn = drawn_piece(piece);
    if (drawn == nullptr) {
        return std::nullopt;
    }
    const std::string name = twin && drawn->mirroring == Mirroring::pair ? twin_name(piece) : drawn->name;
    const Vec3 flat = (twin ? twin_from_drawn(*drawn) * point : point).homogeneous();
    std::optional<Vec3> position;
    float deepest = -0.5F;
    for (Index t = 0; t < triangles_.size(); ++t) {
        if (piece_name(t) == name) {
            if (const Vec3 weights = weights_from_piece(t) * flat; weights.minCoeff() > deepest) {
                deepest = weights.minCoeff();
                position = corners(t) * weights;
            }
        }
    }
    return position;
}

Affine SeenGarment::world_from_piece(Index triangle) const {
    const Mat3 world_from_flat = corners(triangle) * weights_from_piece(triangle);
    const Vec2& flat = sewn_->on_piece[3 * std::size_t{triangle}];
    return Eigen::Translation3f(corners(triangle).col(0)) *
           turn_between(Vec3::UnitY(), Vec3::UnitX(), world_from_flat.col(1), world_from_flat.col(0)) *
           Eigen::Translation3f(-flat.x(), -flat.y(), 0);
}

std::optional<SeenGarment> seen_garment(const Scene& scene, const Object& garment, std::optional<double> time) {
    const std::optional<Drape> drape = drape_of(scene, garment);
    if (!drape || drape->garment->pattern.pieces.empty()) {
        return std::nullopt;
    }
    const std::optional<Drawable> mesh = garment_mesh(scene, garment, time);
    return SeenGarment(pattern_of(scene, garment), drape->garment, mesh.value().world_positions());
}

}  // namespace toile
