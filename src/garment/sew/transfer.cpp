#include "sew/transfer.h"

#include <map>

#include "toile/garment/geometry.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sewing {
namespace {

Vec3 lifted(const Vec2& point) {
    return {point.x(), point.y(), 0};
}

/// Where the new piece's rim was on the old piece, for the edges that both have.
std::map<Index, Vec2> rim_moves(const CutPieces& cut, Index piece, const PatternPiece& old) {
    const PatternPiece& now = cut.garment.pattern.pieces[piece];
    const auto next_name = [](const PatternPiece& of, const std::string& name) -> std::optional<std::string> {
        const auto edge = std::ranges::find(of.outline, name, &PatternEdge::name);
        if (edge == of.outline.end()) {
            return {};
        }
        return (edge + 1 == of.outline.end() ? of.outline.front() : edge[1]).name;
    };
    std::map<Index, Vec2> moves;
    for (const SewnEdge& edge : cut.garment.edges) {
        // An edge that was split keeps its name, and is another edge.
        if (const auto next = next_name(old, edge.edge);
            edge.piece != piece || !next || next != next_name(now, edge.edge)) {
            continue;
        }
        const EdgePath path = edge_path(old, edge.edge);
        for (std::size_t i = 0; i < edge.vertices.size(); ++i) {
            moves[edge.vertices[i]] = path.at(edge.shares[i]) - cut.points[edge.vertices[i]];
        }
    }
    return moves;
}

/// Each vertex moves as its neighbours do on average.
std::vector<Vec2> spread_moves(const CutPieces& cut, const std::map<Index, Vec2>& known) {
    std::vector<Vec2> moves(cut.points.size(), Vec2::Zero());
    std::vector<std::vector<Index>> neighbours(moves.size());
    for (const ClothTriangle& triangle : cut.garment.triangles) {
        for (const Index v : triangle.corners) {
            if (!known.contains(v)) {
                std::ranges::remove_copy(triangle.corners, std::back_inserter(neighbours[v]), v);
            }
        }
    }
    for (const auto& [vertex, move] : known) {
        moves[vertex] = move;
    }
    for (float change = 1; change > 2e-6F;) {
        change = 0;
        for (std::size_t v = 0; v < moves.size(); ++v) {
            Vec2 step = Vec2::Zero();
            for (const Index other : neighbours[v]) {
                step += (moves[other] - moves[v]) / static_cast<float>(neighbours[v].size());
            }
            moves[v] += 1.7F * step;
            change = std::max(change, step.norm());
        }
    }
    return moves;
}

}  // namespace

std::optional<std::vector<Vec3>> transferred(const CutPieces& cut, const Drape& before) {
    const SewnGarment& old = *before.garment;
    const std::vector<PatternPiece>& pieces = cut.garment.pattern.pieces;
    std::vector<Index> old_pieces(pieces.size());
    std::map<Index, Vec2> known;
    for (Index p = 0; p < pieces.size(); ++p) {
        const auto same = std::ranges::find(old.pattern.pieces, pieces[p].name, &PatternPiece::name);
        const auto outlook = [](const PatternPiece& piece) {
            const PiecePlace place = piece.place.value_or(PiecePlace{});
            return std::tuple(place.zone, place.level, place.around, place.by_hand.has_value());
        };
        if (same == old.pattern.pieces.end() || outlook(*same) != outlook(pieces[p])) {
            return {};
        }
        old_pieces[p] = static_cast<Index>(same - old.pattern.pieces.begin());
        known.merge(rim_moves(cut, p, *same));
    }
    const std::vector<Vec2> moves = spread_moves(cut, known);

    // The old pieces are stacked, far apart, so that one tree serves them all.
    const auto stacked = [](const Vec2& point, Index piece) -> Vec3 {
        return lifted(point) + Vec3(0, 0, static_cast<float>(piece));
    };
    std::vector<Vec3> corners(old.on_piece.size());
    std::vector<Triangle> triangles(old.triangles.size());
    for (Index c = 0; c < corners.size(); ++c) {
        corners[c] = stacked(old.on_piece[c], old.triangles[c / 3].fabric);
        triangles[c / 3][c % 3] = c;
    }
    const TriangleTree tree(corners, triangles);
    std::vector<Vec3> positions(cut.points.size(), Vec3::Zero());
    for (Index v = 0; v < positions.size(); ++v) {
        const auto near = tree.nearest(stacked(cut.points[v] + moves[v], old_pieces[cut.piece_of[v]]), 0.02F);
        if (!near) {
            return {};
        }
        for (int i = 0; i < 3; ++i) {
            positions[v] += near->shares[i] * before.positions[old.triangles[near->triangle].corners[i]];
        }
    }
    return positions;
}

}  // namespace toile::sewing
