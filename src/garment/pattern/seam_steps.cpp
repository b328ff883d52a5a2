#include <utility>

#include "set_fields.h"
#include "surgery.h"
#include "toile/garment/piece_steps.h"

namespace toile {
namespace {

int side_of(const Pattern& pattern, const EdgeSpan& span) {
    return fabric_side(pattern.pieces[piece_index(pattern, span.piece)], span);
}

std::vector<EdgeSpan> with_fabric_on(const Pattern& pattern, std::vector<EdgeSpan> run, int side) {
    for (EdgeSpan& span : run) {
        span = with_fabric_on(pattern, span, side);
    }
    return run;
}

/// The side on which a run has its fabric if it goes through its edges in their order; 0 where that does not tell.
int side_by_order(const Pattern& pattern, const Junctions& junctions, const std::vector<EdgeSpan>& run) {
    int votes = 0;
    for (const int side : {1, -1}) {
        const std::vector<EdgeSpan> turned = with_fabric_on(pattern, run, side);
        for (std::size_t i = 1; i < turned.size(); ++i) {
            votes += junctions.meet(turned[i - 1], turned[i]) ? side : 0;
        }
    }
    return std::clamp(votes, -1, 1);
}

}  // namespace

EdgeSpan with_fabric_on(const Pattern& pattern, EdgeSpan span, int side) {
    if (side_of(pattern, span) * side < 0) {
        std::swap(span.from, span.to);
    }
    return span;
}

bool joins_mirrored_pieces(const Pattern& pattern, const Seam& seam) {
    return !any_span(seam, [&](const EdgeSpan& span) {
        return pattern.pieces[piece_index(pattern, span.piece)].mirroring == Mirroring::none;
    });
}

Junctions::Junctions(const Pattern& pattern) : drawn_(pattern), whole_(whole(pattern)) {
    for (const Seam& seam : whole_.seams) {
        const bool closure = seam.kind == SeamKind::zip || seam.kind == SeamKind::buttons;
        const EdgeSpan& a = seam.first.front();
        const EdgeSpan& b = seam.second.front();
        links_.push_back({spot_of(a, a.from), spot_of(b, b.from), closure});
        const EdgeSpan& y = seam.first.back();
        const EdgeSpan& z = seam.second.back();
        links_.push_back({spot_of(y, y.to), spot_of(z, z.to), closure});
    }
}

Junctions::Spot Junctions::spot_of(const EdgeSpan& whole_span, float share) const {
    return {whole_span.piece,
            edge_path(whole_.pieces[piece_index(whole_, whole_span.piece)], whole_span.edge).at(share)};
}

bool Junctions::meet(const EdgeSpan& before, const EdgeSpan& after) const {
    const EdgeSpan ending = whole_span(drawn_, before);
    const EdgeSpan starting = whole_span(drawn_, after);
    const Spot goal = spot_of(starting, starting.from);
    std::vector<Spot> reached{spot_of(ending, ending.to)};
    const auto is_reached = [&](const Spot& spot) {
        return std::ranges::any_of(reached, [&](const Spot& other) { return other.is(spot); });
    };
    for (std::size_t count = 0; count < reached.size();) {
        count = reached.size();
        for (const Link& link : links_) {
            if (is_reached(link.first) != is_reached(link.second)) {
                reached.push_back(is_reached(link.first) ? link.second : link.first);
            }
        }
    }
    return is_reached(goal);
}

bool Junctions::opens_at(const EdgeSpan& span) const {
    const EdgeSpan starting = whole_span(drawn_, span);
    const Spot start = spot_of(starting, starting.from);
    return std::ranges::any_of(
        links_, [&](const Link& link) { return link.closure && (link.first.is(start) || link.second.is(start)); });
}

void AddSeam::prepare(const Pattern& pattern) {
    Pattern sewn = pattern;
    apply(sewn);
    check_changes(sewn, pattern);
    if (std::exchange(as_given, true)) {
        return;
    }
    const Junctions junctions(pattern);
    const int first_side = side_by_order(pattern, junctions, first);
    const int second_side = side_by_order(pattern, junctions, second);
    int side = first_side != 0 ? first_side : -second_side;
    if (side == 0) {
        side = second.size() > first.size() ? -side_of(pattern, second.front()) : side_of(pattern, first.front());
    }
    first = with_fabric_on(pattern, first, side);
    if (second_side == side && side != 0) {
        std::ranges::reverse(second);
    }
    second = with_fabric_on(pattern, second, -side);
}

void AddSeam::apply(Pattern& pattern) const {
    Seam seam{.name = name.empty() ? unused_name("seam", names_of(pattern.seams)) : name,
              .first = first,
              .second = second,
              .kind = kind};
    seam.both_sides = both_sides.value_or(joins_mirrored_pieces(pattern, seam));
    for (const EdgeSpan& a : first) {
        for (const EdgeSpan& b : second) {
            const float shared = std::min(std::max(a.from, a.to), std::max(b.from, b.to)) -
                                 std::max(std::min(a.from, a.to), std::min(b.from, b.to));
            if (a.piece == b.piece && a.edge == b.edge && a.mirrored == b.mirrored && shared > 1e-4F) {
                throw Error("edge '" + a.edge + "' of piece '" + a.piece + "' cannot be sewn to itself");
            }
        }
    }
    pattern.seams.push_back(std::move(seam));
}

void DeleteSeam::apply(Pattern& pattern) const {
    pattern.seams.erase(pattern.seams.begin() + (&seam_named(pattern, seam) - pattern.seams.data()));
}

void ReverseSeam::apply(Pattern& pattern) const {
    Seam& reversed = seam_named(pattern, seam);
    reversed.second = backwards(reversed.second);
}

void SetSeam::apply(Pattern& pattern) const {
    set_fields(seam_named(pattern, seam), values, {"name", "kind", "both_sides", "open", "buttons"});
}

}  // namespace toile
