#pragma once

#include <span>

#include "pattern/traces.h"
#include "toile/io/pattern_file.h"

namespace toile::traced {

constexpr std::size_t most_pieces = 5000;

/// Adds the pieces to the file's pattern, under names that differ. Their traces are in metres.
/// Throws Error, by piece and line, at an outline that is open or crosses itself.
void add_pieces(std::span<const TracedPiece> pieces, PatternFile& file);

/// Finds the pieces in a drawing that does not say which they are: each is a closed line that no other holds.
[[nodiscard]] std::vector<TracedPiece> pieces_among(std::vector<Marking> markings, std::span<const Caption> captions,
                                                    std::vector<std::string>& warnings);

/// The edges of a trace: runs of straight steps are one edge, from turn point to turn point or corner to corner.
/// What lies along `mirror` is an edge of its own.
[[nodiscard]] std::vector<PatternEdge> edges_of(const Trace& trace, std::span<const Trace> turns = {},
                                                const Trace* mirror = nullptr);

/// Whether all these points lie on the straight line through a trace's ends.
[[nodiscard]] bool lie_along(std::span<const Vec2> points, const Trace& mirror);

/// For messages, in millimetres.
[[nodiscard]] std::string gap_in(const Trace& trace);

}  // namespace toile::traced
