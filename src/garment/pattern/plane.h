#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "toile/garment/pattern.h"

namespace toile {

/// Above 0 where `b` points to the left of `a`.
[[nodiscard]] inline float cross_of(const Vec2& a, const Vec2& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// A quarter turn anticlockwise: from an outline's direction, into the piece.
[[nodiscard]] inline Vec2 left_of(const Vec2& direction) {
    return {-direction.y(), direction.x()};
}

/// The share of the way from `from` to `to` that is nearest to the point.
[[nodiscard]] float share_along(const Vec2& point, const Vec2& from, const Vec2& to);

/// The same line, run from its other end. Each edge keeps its name.
void reverse_edges(std::vector<PatternEdge>& edges, std::optional<Vec2>& end);

void transform_edge(PatternEdge& edge, const Eigen::Affine2f& change);
void transform_line(InnerLine& line, const Eigen::Affine2f& change);

/// Where the edge at `index` ends.
[[nodiscard]] inline Vec2 end_of(std::span<const PatternEdge> edges, std::size_t index,
                                 const std::optional<Vec2>& end = {}) {
    return index + 1 < edges.size() ? edges[index + 1].start : end.value_or(edges.front().start);
}

[[nodiscard]] Eigen::AlignedBox2f bounds_of(const PatternPiece& piece);

/// +1 where the span has the fabric on its left, seen from the right side; -1 on its right; 0 on both.
[[nodiscard]] int fabric_side(const PatternPiece& piece, const EdgeSpan& span);

/// The same run, from its other end.
[[nodiscard]] std::vector<EdgeSpan> backwards(std::vector<EdgeSpan> run);

void for_each_span(auto& seam, const auto& visit) {
    std::ranges::for_each(seam.first, visit);
    std::ranges::for_each(seam.second, visit);
}

/// As `check_pattern`, but it passes over the pieces that `sound` has too.
void check_changes(const Pattern& pattern, const Pattern& sound);

[[nodiscard]] std::vector<std::string> names_of(const auto& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.push_back(item.name);
    }
    return names;
}

/// Throws Error, with the nearest name if there is any.
[[noreturn]] void throw_missing(std::string_view kind, std::string_view name, std::span<const std::string> names);
[[noreturn]] void throw_missing_edge(const PatternPiece& piece, std::string_view name);

}  // namespace toile
