#include <cmath>

#include "surgery.h"
#include "toile/garment/alterations.h"

namespace toile {
namespace {

/// Edges that meet end to end, with their fabric on the left.
struct BandRun {
    std::vector<EdgeSpan> spans;
    bool closed = false;
    bool opens = false;   ///< whether it starts at a closure
    bool paired = false;  ///< whether its twins are a run of their own, as a second cuff is
};

BandRun run_through(const Pattern& pattern, const std::vector<EdgeSpan>& edges) {
    if (edges.empty()) {
        throw Error("a band needs an edge to be sewn to");
    }
    std::vector<EdgeSpan> pool;
    for (const bool twin : {false, true}) {
        for (EdgeSpan span : edges) {
            const PatternPiece& piece = pattern.pieces[piece_index(pattern, span.piece)];
            if (piece.mirroring == Mirroring::fold && edge_named(piece, span.edge).name == piece.fold_edge) {
                throw Error("edge '" + span.edge + "' of piece '" + span.piece + "' lies on the fold");
            }
            span.mirrored = span.mirrored != twin;
            span = with_fabric_on(pattern, span, 1);
            if ((!twin || piece.mirroring != Mirroring::none) && std::ranges::find(pool, span) == pool.end()) {
                pool.push_back(span);
            }
        }
    }
    const Junctions junctions(pattern);
    BandRun run{.spans = {pool.front()}};
    pool.erase(pool.begin());
    for (auto next = pool.begin(); next != pool.end();) {
        const bool follows = junctions.meet(run.spans.back(), *next);
        if (follows || junctions.meet(*next, run.spans.front())) {
            run.spans.insert(follows ? run.spans.end() : run.spans.begin(), *next);
            pool.erase(next);
            next = pool.begin();
        } else {
            ++next;
        }
    }
    for (const EdgeSpan& left : pool) {
        const auto is_twin = [&](const EdgeSpan& span) { return span.piece == left.piece && span.edge == left.edge; };
        if (std::ranges::none_of(run.spans, is_twin)) {
            throw Error("edge '" + left.edge + "' of piece '" + left.piece + "' does not meet the band's other edges");
        }
    }
    run.paired = pool.size() == run.spans.size();
    run.closed = junctions.meet(run.spans.back(), run.spans.front());
    const auto opening =
        std::ranges::find_if(run.spans, [&](const EdgeSpan& span) { return junctions.opens_at(span); });
    if (run.closed && opening != run.spans.end()) {
        std::ranges::rotate(run.spans, opening);
        run.opens = true;
    }
    return run;
}

/// The point of a run that lies most nearly above or below its piece's anchor.
struct BandAnchor {
    std::optional<PiecePlace> place;  ///< of that point
    float share = 0.5F;               ///< of the run
    bool above = true;                ///< whether the run is a top edge
};

BandAnchor anchor_of(const Pattern& drawn, const std::vector<EdgeSpan>& run) {
    constexpr int samples = 32;
    const Pattern pattern = whole(drawn);
    const float total = length_of(drawn, run);
    BandAnchor anchor;
    float least = std::numeric_limits<float>::infinity();
    float before = 0;
    for (const EdgeSpan& drawn_span : run) {
        const EdgeSpan span = whole_span(drawn, drawn_span);
        const PatternPiece& piece = pattern.pieces[piece_index(pattern, span.piece)];
        const EdgePath path = edge_path(piece, span.edge);
        const float length = length_of(pattern, {&span, 1});
        const PiecePlace place = piece.place.value_or(PiecePlace{});
        const Eigen::Rotation2Df upright(place.turn);
        for (int i = 0; i <= samples; ++i) {
            const float t = static_cast<float>(i) / samples;
            const Vec2 offset = upright * (path.at(std::lerp(span.from, span.to, t)) - place.anchor);
            if (const float miss = std::abs(offset.x()) + (piece.place ? 0.0F : 1e3F); miss < least) {
                least = miss;
                anchor = {piece.place, (before + (t * length)) / total,
                          (upright * (path.at(span.to) - path.at(span.from))).x() < 0};
                anchor.share += (anchor.above ? offset.x() : -offset.x()) / total;
                if (anchor.place) {
                    anchor.place->above += offset.y();
                    anchor.place->turn = 0;
                }
            }
        }
        before += length;
    }
    if (anchor.place && anchor.place->by_hand) {
        const bool behind = (anchor.place->by_hand->rotation * Vec3::UnitZ()).z() < 0;
        anchor.place = PiecePlace{.around = behind ? pi : 0};
    }
    return anchor;
}

}  // namespace

void AddWaistband::prepare(const Pattern& pattern) {
    if (length) {
        ease = *length - length_of(pattern, run_through(pattern, edges).spans);
        length.reset();
    }
}

void AddWaistband::apply(Pattern& pattern) const {
    const BandRun run = run_through(pattern, edges);
    const float band_length = length_of(pattern, run.spans) + ease;
    if (band_length < 0.01F) {
        throw Error("that ease leaves the band no length");
    }
    const BandAnchor anchor = anchor_of(pattern, run.spans);
    const float foot = anchor.above ? 0 : -height;
    PatternPiece band{.name = name.empty() ? unused_name("band", names_of(pattern.pieces)) : name,
                      .outline = {{.name = "bottom", .start = {0, foot}},
                                  {.name = "right", .start = {band_length, foot}},
                                  {.name = "top", .start = {band_length, foot + height}},
                                  {.name = "left", .start = {0, foot + height}}},
                      .grain = 0,
                      .mirroring = run.paired ? Mirroring::pair : Mirroring::none,
                      .interfaced = true,
                      .place = anchor.place};
    if (band.place) {
        // A top edge runs from right to left.
        band.place->anchor = {band_length * (anchor.above ? 1 - anchor.share : anchor.share), 0};
    }
    pattern.seams.push_back({.name = unused_name(band.name, names_of(pattern.seams)),
                             .first = run.spans,
                             .second = {{band.name, anchor.above ? "bottom" : "top", 1, 0}},
                             .kind = ease < -0.005F ? SeamKind::gather : SeamKind::plain,
                             .both_sides = run.paired});
    if (run.closed) {
        sew_shut(pattern, band, "left", "right", run.opens ? SeamKind::buttons : SeamKind::plain,
                 unused_name(band.name + "_ends", names_of(pattern.seams)));
        pattern.seams.back().buttons = 1;
    }
    add_beside(pattern, std::move(band));
}

}  // namespace toile
