#pragma once

#include <string>
#include <vector>

#include "plane.h"
#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile {

/// Points of a pattern that are nearer than this are one.
inline constexpr float same_point = 5e-4F;

/// The outline or an inner line, and one of its edges.
struct EdgeSlot {
    std::vector<PatternEdge>& edges;
    InnerLine* line;  ///< null for the outline
    std::size_t index;

    [[nodiscard]] PatternEdge& edge() const { return edges[index]; }
    [[nodiscard]] bool is_open() const { return line != nullptr && line->end; }
    [[nodiscard]] Vec2 end() const { return end_of(edges, index, line != nullptr ? line->end : std::nullopt); }
    [[nodiscard]] EdgePath path() const { return {edge(), end()}; }
    /// The name of the point at its end.
    [[nodiscard]] const std::string& end_name() const {
        return index + 1 == edges.size() && is_open() ? line->name : edges[(index + 1) % edges.size()].name;
    }
};

// These throw Error where there is none of that name.
[[nodiscard]] PatternPiece& piece_named(Pattern& pattern, std::string_view name);
[[nodiscard]] InnerLine& line_named(PatternPiece& piece, std::string_view name);
[[nodiscard]] Seam& seam_named(Pattern& pattern, std::string_view name);
[[nodiscard]] EdgeSlot slot_of(PatternPiece& piece, std::string_view edge);
[[nodiscard]] std::size_t outline_index(const PatternPiece& piece, std::string_view edge);

/// A name for a new edge or inner line, which no edge or line of the piece has.
[[nodiscard]] std::string new_name(const PatternPiece& piece, std::string_view stem);

/// Gives the name of the edge that then starts at that share; at an end of the edge, nothing is split.
std::string split(Pattern& pattern, PatternPiece& piece, const std::string& edge, float at);

/// The handles of the curve that is nearest to a path, and leaves its two ends in these directions.
[[nodiscard]] std::vector<Vec2> fitted_handles(const EdgePath& path, const Vec2& leaving, const Vec2& arriving);

/// Moves points, named as in MovePoints, with the controls and the ends of inner lines that hang on them.
void shift_points(PatternPiece& piece, const std::vector<std::pair<std::string, Vec2>>& shifts);

/// Takes an edge out of its seams and notches. A seam that is left with one side goes.
void forget_edge(Pattern& pattern, PatternPiece& piece, const std::string& edge);

/// Sews two edges of one piece that meet, as the legs of a dart do, on both sides if the piece is mirrored.
void sew_shut(Pattern& pattern, const PatternPiece& piece, const std::string& first, const std::string& second,
              SeamKind kind, const std::string& name);

/// Adds a piece, on the table to the right of the others, unless none of them has been laid out.
void add_beside(Pattern& pattern, PatternPiece piece);

void for_each_run(Pattern& pattern, const auto& visit) {
    for (Seam& seam : pattern.seams) {
        visit(seam.first);
        visit(seam.second);
    }
}

[[nodiscard]] bool any_span(const Seam& seam, const auto& test) {
    return std::ranges::any_of(seam.first, test) || std::ranges::any_of(seam.second, test);
}

[[nodiscard]] bool joins_mirrored_pieces(const Pattern& pattern, const Seam& seam);

/// Which ends of spans are one point once the pattern is sewn.
class Junctions {
public:
    explicit Junctions(const Pattern& pattern);

    /// Whether `after` starts where `before` ends.
    [[nodiscard]] bool meet(const EdgeSpan& before, const EdgeSpan& after) const;
    /// Whether a zip or buttons end where the span starts.
    [[nodiscard]] bool opens_at(const EdgeSpan& span) const;

private:
    struct Spot {
        std::string piece;
        Vec2 point;

        [[nodiscard]] bool is(const Spot& other) const {
            return piece == other.piece && (point - other.point).norm() < same_point;
        }
    };
    struct Link {
        Spot first;
        Spot second;
        bool closure;
    };

    [[nodiscard]] Spot spot_of(const EdgeSpan& whole_span, float share) const;

    const Pattern& drawn_;
    Pattern whole_;
    std::vector<Link> links_;
};

/// The span in the direction that has its fabric on that side: +1 for the left.
[[nodiscard]] EdgeSpan with_fabric_on(const Pattern& pattern, EdgeSpan span, int side);

}  // namespace toile
