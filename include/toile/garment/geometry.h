#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "toile/garment/pattern.h"
#include "toile/mesh/mesh.h"

namespace toile {

/// An edge with its end, as a chain of points that strays from it by no more than 0.02 mm.
class EdgePath {
public:
    EdgePath(const PatternEdge& edge, const Vec2& end);

    [[nodiscard]] const std::vector<Vec2>& points() const { return points_; }  ///< both ends included
    [[nodiscard]] float length() const { return lengths_.back(); }
    /// By the share of its length, from 0 to 1.
    [[nodiscard]] Vec2 at(float share) const;
    [[nodiscard]] Vec2 direction_at(float share) const;
    [[nodiscard]] float nearest_share(const Vec2& point) const;

private:
    std::vector<Vec2> points_;
    std::vector<float> lengths_;  ///< up to each point
};

/// One for each edge. With no `end`, the last goes back to the first.
[[nodiscard]] std::vector<EdgePath> edge_paths(std::span<const PatternEdge> edges, const std::optional<Vec2>& end = {});

/// The same as one chain, with no point twice.
[[nodiscard]] std::vector<Vec2> chain_of(std::span<const PatternEdge> edges, const std::optional<Vec2>& end = {});

/// Above 0 for a polygon that runs anticlockwise.
[[nodiscard]] double signed_area(std::span<const Vec2> polygon);
[[nodiscard]] bool encloses(std::span<const Vec2> polygon, const Vec2& point);

/// Of the piece as it is drawn: half, if it is cut on the fold. The area leaves out holes.
[[nodiscard]] double area_of(const PatternPiece& piece);
[[nodiscard]] double perimeter_of(const PatternPiece& piece);

/// These throw Error, with the nearest name, where there is none. An edge is of the outline or of an inner line.
[[nodiscard]] Index piece_index(const Pattern& pattern, std::string_view name);
[[nodiscard]] const PatternEdge& edge_named(const PatternPiece& piece, std::string_view name);
[[nodiscard]] EdgePath edge_path(const PatternPiece& piece, std::string_view name);

/// Of the outline, then of the inner lines.
[[nodiscard]] std::vector<std::string> edge_names(const PatternPiece& piece);
/// `stem`, or the first of `stem_2`, `stem_3`... that is not taken.
[[nodiscard]] std::string unused_name(std::string_view stem, std::span<const std::string> taken);

[[nodiscard]] float length_of(const Pattern& pattern, std::span<const EdgeSpan> run);

/// Whether the seam would join one side's right face to the other's wrong face. Two outlines are not twisted if
/// they are sewn in opposite directions, one from 0 to 1 and the other from 1 to 0; `mirrored` turns a direction round.
[[nodiscard]] bool is_twisted(const Pattern& pattern, const Seam& seam);

/// Throws Error, by piece and edge, at an outline that crosses itself or has no area, a name that is empty or comes
/// twice, a seam or notch on a missing edge, or a pattern past the limits in docs/patterns.md.
void check_pattern(const Pattern& pattern);
void check_piece(const PatternPiece& piece);

/// Makes a clockwise outline run anticlockwise, with its notches. Its shape stays. For a piece that has no seams yet.
void run_anticlockwise(PatternPiece& piece);

/// The name of a pair's second piece, or of an edge's or seam's twin, in a whole pattern.
[[nodiscard]] std::string twin_name(std::string_view name);

/// The pattern with nothing mirrored: a piece on the fold is opened out, a pair is two pieces, and each seam is listed.
/// What was drawn keeps its name and coordinates. A pair's twin has x negated, and is placed on the body's other side.
/// Its edges keep their names. Every twin edge runs the other way, so a share s of the edge is 1 - s of its twin.
[[nodiscard]] Pattern whole(const Pattern& pattern);
/// The same with one piece opened out. Those that it is sewn to stay mirrored.
[[nodiscard]] Pattern unfolded(const Pattern& pattern, std::string_view piece);

/// Takes a point of a mirrored piece to its twin's: across the fold, or with x negated.
[[nodiscard]] Eigen::Affine2f twin_from_drawn(const PatternPiece& piece);

/// A span of `pattern` as it is named in `whole(pattern)`, and back.
[[nodiscard]] EdgeSpan whole_span(const Pattern& pattern, EdgeSpan span);
[[nodiscard]] EdgeSpan drawn_span(const Pattern& pattern, EdgeSpan span);

/// In the order in which they first come.
[[nodiscard]] std::vector<std::string> sizes_of(const Pattern& pattern);
/// Throws Error, listing the sizes, where there is no such one.
[[nodiscard]] Pattern in_size(const Pattern& pattern, std::string_view size);

/// The piece's own or the pattern's, in the piece's colour, and stiffened if it is interfaced.
[[nodiscard]] Fabric fabric_of(const Pattern& pattern, const PatternPiece& piece);

}  // namespace toile
