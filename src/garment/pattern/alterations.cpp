#include "toile/garment/alterations.h"

#include <cmath>

#include "surgery.h"

namespace toile {
namespace {

/// How far a pleat's folds are pressed: short of flat, for the layers have a thickness.
constexpr float pressed = radians(165);

std::string seam_name(const Pattern& pattern, const std::string& given, const std::string& stem) {
    return given.empty() ? unused_name(stem, names_of(pattern.seams)) : given;
}

std::string in_units(float length) {
    return format_amount(length, Quantity::length);
}

auto edge_at(PatternPiece& piece, std::string_view name) {
    return piece.outline.begin() + static_cast<std::ptrdiff_t>(outline_index(piece, name));
}

/// The edges from the start of `from` to the start of `to`.
std::vector<PatternEdge> edges_between(const PatternPiece& piece, const std::string& from, const std::string& to) {
    std::vector<PatternEdge> edges;
    for (std::size_t e = outline_index(piece, from); piece.outline[e].name != to; e = (e + 1) % piece.outline.size()) {
        edges.push_back(piece.outline[e]);
    }
    return edges;
}

/// One side of a cut through a piece.
struct CutSide {
    std::vector<PatternEdge> edges;
    std::vector<Vec2> region;

    /// `rest` are the corners that close the region after the edges.
    CutSide(std::vector<PatternEdge> own, const std::vector<Vec2>& rest)
        : edges(std::move(own)), region(chain_of(edges, rest.front())) {
        region.insert(region.end(), rest.begin() + 1, rest.end());
    }

    /// The side with the fold stays where it is, or else the larger.
    [[nodiscard]] double weight(const PatternPiece& piece) const {
        const bool folded = piece.mirroring == Mirroring::fold &&
                            std::ranges::find(edges, piece.fold_edge, &PatternEdge::name) != edges.end();
        return folded ? std::numeric_limits<double>::infinity() : std::abs(signed_area(region));
    }

    /// Moves its edges, and what lies within it. A line across the cut is stretched.
    void move(PatternPiece& piece, const Eigen::Affine2f& change) const {
        for (const PatternEdge& edge : edges) {
            transform_edge(*edge_at(piece, edge.name), change);
        }
        const auto carry = [&](Vec2& point, const Vec2& inwards) {
            if (encloses(region, point + same_point * (inwards - point).normalized())) {
                point = change * point;
            }
        };
        for (InnerLine& line : piece.lines) {
            const std::vector<Vec2> chain = chain_of(line.edges, line.end);
            const Vec2 middle = (chain.front() + chain[chain.size() / 2]) / 2;
            if (line.kind == LineKind::hole) {
                transform_line(line, encloses(region, middle) ? change : Eigen::Affine2f::Identity());
                continue;
            }
            for (PatternEdge& edge : line.edges) {
                carry(edge.start, middle);
                std::ranges::for_each(edge.controls, [&](Vec2& control) { carry(control, middle); });
            }
            if (line.end) {
                carry(*line.end, middle);
            }
        }
        if (piece.place && encloses(region, piece.place->anchor)) {
            piece.place->anchor = change * piece.place->anchor;
        }
    }
};

Eigen::Affine2f turn_about(const Vec2& centre, float angle) {
    return Eigen::Translation2f(centre) * Eigen::Rotation2Df(angle) * Eigen::Translation2f(-centre);
}

/// Where a cut meets the outline: before the edge `next`, which after the cut may start away from `from`.
struct Gap {
    std::string next;
    Vec2 from;
};

/// Parts the piece along the line between the starts of two edges, and leaves the outline's gaps to be filled.
std::array<Gap, 2> part(PatternPiece& piece, const std::string& first, const std::string& second, float first_gap,
                        float second_gap) {
    const Vec2 a = edge_named(piece, first).start;
    const Vec2 b = edge_named(piece, second).start;
    const CutSide right(edges_between(piece, first, second), {b});
    const CutSide left(edges_between(piece, second, first), {a});
    if (first == second || std::min(signed_area(right.region), signed_area(left.region)) < 1e-6 ||
        !encloses(chain_of(piece.outline), (a + b) / 2)) {
        throw Error("the cut must run across piece '" + piece.name + "'");
    }
    const float sine = (first_gap - second_gap) / (2 * (a - b).norm());
    if (std::abs(sine) >= 1) {
        throw Error("a cut of " + in_units((a - b).norm()) + " cannot open that far");
    }
    // The right side turns about b and moves off; or the left side does the opposite.
    const float half_angle = -std::asin(sine);
    const auto opening = [&](float sign) {
        const Vec2 away = Eigen::Rotation2Df(-sign * half_angle) * (sign * left_of(a - b).normalized());
        return Eigen::Affine2f(Eigen::Translation2f(second_gap * away) * turn_about(b, -2 * sign * half_angle));
    };
    if (right.weight(piece) <= left.weight(piece)) {
        right.move(piece, opening(1));
        return {{{first, a}, {second, opening(1) * b}}};
    }
    left.move(piece, opening(-1));
    return {{{first, opening(-1) * a}, {second, b}}};
}

const PatternEdge& edge_before(const PatternPiece& piece, const std::string& next) {
    return piece.outline[(outline_index(piece, next) + piece.outline.size() - 1) % piece.outline.size()];
}

/// Fills a gap with straight edges of one length that are like the edge before them. Gives their names.
std::vector<std::string> fill(PatternPiece& piece, const Gap& gap, const std::string& stem, int count) {
    const PatternEdge like = edge_before(piece, gap.next);
    const Vec2 step = (edge_named(piece, gap.next).start - gap.from) / static_cast<float>(count);
    std::vector<std::string> names;
    for (int i = 0; i < count; ++i) {
        names.push_back(new_name(piece, stem));
        piece.outline.insert(edge_at(piece, gap.next), {.name = names.back(),
                                                        .start = gap.from + static_cast<float>(i) * step,
                                                        .allowance = like.allowance,
                                                        .elastic = like.elastic,
                                                        .held = like.held});
    }
    return names;
}

/// Calls `visit(run, index)` for each span that goes on from the one before it over the start of the edge `next`.
void for_each_passing(Pattern& pattern, const PatternPiece& piece, const std::string& last, const std::string& next,
                      const auto& visit) {
    for_each_run(pattern, [&](std::vector<EdgeSpan>& run) {
        for (std::size_t i = run.size(); i-- > 1;) {
            const EdgeSpan& a = run[i - 1];
            const EdgeSpan& b = run[i];
            const bool forwards = a.edge == last && a.to == 1 && b.edge == next && b.from == 0;
            const bool back = a.edge == next && a.to == 0 && b.edge == last && b.from == 1;
            if (a.piece == piece.name && b.piece == piece.name && a.mirrored == b.mirrored && (forwards || back)) {
                visit(run, i);
            }
        }
    });
}

/// Fills a gap with one edge, which the seams that ran over that point take in.
void bridge(Pattern& pattern, PatternPiece& piece, const Gap& gap) {
    const std::string last = edge_before(piece, gap.next).name;
    const std::string name = fill(piece, gap, "spread", 1).front();
    for_each_passing(pattern, piece, last, gap.next, [&](std::vector<EdgeSpan>& run, std::size_t i) {
        const EdgeSpan span{piece.name, name, run[i].from, 1 - run[i].from, run[i].mirrored};
        run.insert(run.begin() + static_cast<std::ptrdiff_t>(i), span);
    });
}

/// Splits the outline where a ray from the start of an edge first meets it, and gives the edge that starts there.
std::string split_opposite(Pattern& pattern, PatternPiece& piece, const Vec2& from, const Vec2& direction) {
    float nearest = std::numeric_limits<float>::infinity();
    std::string edge;
    const std::vector<EdgePath> paths = edge_paths(piece.outline);
    for (std::size_t e = 0; e < paths.size(); ++e) {
        const std::vector<Vec2>& points = paths[e].points();
        for (std::size_t i = 1; i < points.size(); ++i) {
            const float before = cross_of(direction, points[i - 1] - from);
            const float after = cross_of(direction, points[i] - from);
            if (before > 0 || after <= 0) {
                continue;
            }
            const Vec2 hit = points[i - 1] + before / (before - after) * (points[i] - points[i - 1]);
            if (const float reach = direction.dot(hit - from); reach > same_point && reach < nearest) {
                nearest = reach;
                edge = piece.outline[e].name;
            }
        }
    }
    if (edge.empty()) {
        throw Error("a pleat there would not run across piece '" + piece.name + "'");
    }
    return split(pattern, piece, edge, edge_path(piece, edge).nearest_share(from + nearest * direction));
}

/// Lets in folds side by side. A fold whose `ridge_first` is set lies over the fabric that comes after it.
void fold_in(Pattern& pattern, PatternPiece& piece, const std::string& edge, float at, float depth,
             const std::vector<bool>& ridges_first) {
    const Vec2 inwards = left_of(edge_path(piece, edge).direction_at(at));
    const std::string top = split(pattern, piece, edge, at);
    const std::string bottom = split_opposite(pattern, piece, Vec2(edge_named(piece, top).start), inwards);
    bool sewn_below = false;
    for_each_passing(pattern, piece, edge_before(piece, bottom).name, bottom,
                     [&](const auto& /*run*/, std::size_t /*index*/) { sewn_below = true; });
    const int count = 2 * static_cast<int>(ridges_first.size());
    const float width = static_cast<float>(count) * depth;
    const std::array<Gap, 2> gaps = part(piece, top, bottom, width, width);
    const Vec2 step = (edge_named(piece, top).start - gaps[0].from) / static_cast<float>(count);
    const Vec2 across = edge_named(piece, bottom).start - gaps[0].from;
    const auto fold_away = [&](const Gap& gap) {
        const std::vector<std::string> names = fill(piece, gap, "pleat", count);
        for (std::size_t i = 0; i < names.size(); i += 2) {
            sew_shut(pattern, piece, names[i], names[i + 1], SeamKind::pleat, seam_name(pattern, "", "pleat"));
        }
    };
    fold_away(gaps[0]);
    if (sewn_below) {
        fold_away(gaps[1]);
    } else {
        fill(piece, gaps[1], "spread", 1);
    }
    const auto press = [&](std::size_t index, float angle) {
        const Vec2 start = gaps[0].from + static_cast<float>(index) * step;
        const std::string name = new_name(piece, "fold");
        piece.lines.push_back({.name = name,
                               .kind = LineKind::fold,
                               .edges = {{.name = new_name(piece, name + "_edge"), .start = start}},
                               .end = start + across,
                               .angle = angle});
    };
    for (std::size_t fold = 0; fold < ridges_first.size(); ++fold) {
        press((2 * fold) + (ridges_first[fold] ? 0 : 2), pressed);
        press((2 * fold) + 1, -pressed);
    }
}

}  // namespace

void AddDart::move_points(const PointsMover& move) {
    if (tip) {
        move(std::array{&*tip}, false);
    }
}

void AddDart::apply(Pattern& pattern) const {
    PatternPiece& darted = piece_named(pattern, piece);
    const float edge_length = edge_path(darted, edge_at(darted, edge)->name).length();
    const float half = width / (2 * edge_length);
    if ((std::min(at, 1 - at) - half) * edge_length < 2 * same_point) {
        throw Error("a dart of " + in_units(width) + " does not fit there in edge '" + edge + "', which is " +
                    in_units(edge_length) + " long");
    }
    const std::string after = split(pattern, darted, edge, at + half);
    const std::string mouth = split(pattern, darted, edge, (at - half) / (at + half));
    forget_edge(pattern, darted, mouth);
    const Vec2 a = edge_named(darted, mouth).start;
    const Vec2 b = edge_named(darted, after).start;
    const Vec2 point = tip.value_or((a + b) / 2 + length * left_of(b - a).normalized());
    if (!encloses(chain_of(darted.outline), point)) {
        throw Error("the dart's tip lies outside piece '" + piece + "'");
    }
    const std::string seam = seam_name(pattern, name, "dart");
    const std::string first = new_name(darted, seam + "_in");
    const std::string second = new_name(darted, seam + "_out");
    *edge_at(darted, mouth) = {.name = first, .start = a};
    darted.outline.insert(edge_at(darted, after), {.name = second, .start = point});
    // The shorter leg is lengthened, as a pattern maker trues a dart.
    const float leg = std::max((a - point).norm(), (b - point).norm());
    shift_points(darted, {{first, point + leg * (a - point).normalized() - a},
                          {after, point + leg * (b - point).normalized() - b}});
    sew_shut(pattern, darted, first, second, SeamKind::dart, seam);
}

void AddFisheyeDart::move_points(const PointsMover& move) {
    move(std::array{&from, &to}, false);
}

void AddFisheyeDart::apply(Pattern& pattern) const {
    PatternPiece& darted = piece_named(pattern, piece);
    if ((to - from).norm() <= width) {
        throw Error("a fisheye dart must be longer than it is wide");
    }
    const std::string seam = seam_name(pattern, name, "dart");
    const Vec2 middle = (from + to) / 2;
    const Vec2 out = width / 2 * left_of(to - from).normalized();
    const InnerLine hole{.name = new_name(darted, seam),
                         .kind = LineKind::hole,
                         .edges = {{new_name(darted, seam + "_in"), from, EdgeShape::arc, {middle + out}},
                                   {new_name(darted, seam + "_out"), to, EdgeShape::arc, {middle - out}}}};
    darted.lines.push_back(hole);
    sew_shut(pattern, darted, hole.edges[0].name, hole.edges[1].name, SeamKind::dart, seam);
}

void MoveDart::apply(Pattern& pattern) const {
    const Seam seam = seam_named(pattern, dart);
    PatternPiece& darted = piece_named(pattern, seam.first.front().piece);
    std::string in = seam.first.front().edge;
    std::string out = seam.second.front().edge;
    if (seam.first.size() + seam.second.size() == 2 && seam.second.front().piece == darted.name &&
        slot_of(darted, in).end_name() != out) {
        std::swap(in, out);
    }
    if (seam.first.size() + seam.second.size() != 2 || seam.second.front().piece != darted.name ||
        slot_of(darted, in).end_name() != out || slot_of(darted, in).line != nullptr) {
        throw Error("seam '" + dart + "' is not a dart in an outline: two edges that meet at a tip");
    }
    if (edge == in || edge == out) {
        throw Error("a dart cannot move to its own leg");
    }
    const std::string target = split(pattern, darted, edge_at(darted, edge)->name, at);
    const std::string after = slot_of(darted, out).end_name();
    if (target == in || target == after) {
        throw Error("the dart is there already");
    }
    const Vec2 tip = edge_named(darted, out).start;
    const Vec2 mouth = edge_named(darted, target).start;
    const Vec2 a = edge_named(darted, in).start - tip;
    const Vec2 b = edge_named(darted, after).start - tip;
    const float angle = std::atan2(cross_of(a, b), a.dot(b));
    const CutSide ahead(edges_between(darted, after, target), {mouth, tip});
    const CutSide behind(edges_between(darted, target, in), {a + tip, tip});
    const bool ahead_moves = ahead.weight(darted) <= behind.weight(darted);
    const Eigen::Affine2f closing = turn_about(tip, ahead_moves ? -angle : angle);
    (ahead_moves ? ahead : behind).move(darted, closing);
    std::erase_if(darted.outline, [&](const PatternEdge& leg) { return leg.name == in || leg.name == out; });
    darted.outline.insert(edge_at(darted, target),
                          {{.name = in, .start = ahead_moves ? closing * mouth : mouth}, {.name = out, .start = tip}});
}

void AddPleat::apply(Pattern& pattern) const {
    PatternPiece& pleated = piece_named(pattern, piece);
    const float length = edge_path(pleated, edge_at(pleated, edge)->name).length();
    const float pitch = length / static_cast<float>(count);
    const float half_box = style == PleatStyle::box ? depth : 0;
    const float room = count > 1 ? pitch / 2 : std::min(at, 1 - at) * length;
    if (room < half_box + (2 * same_point)) {
        throw Error("there is no room for that in edge '" + edge + "', which is " + in_units(length) + " long");
    }
    // From the far end, so that what is left of the edge keeps its name and its start.
    const auto fold_at = [&](float along, const std::vector<bool>& ridges_first) {
        fold_in(pattern, pleated, edge, along / edge_path(pleated, edge).length(), depth, ridges_first);
    };
    for (int i = count; i-- > 0;) {
        const float along = count > 1 ? (static_cast<float>(i) + 0.5F) * pitch : at * length;
        if (style == PleatStyle::inverted) {
            fold_at(along, {true, false});
            continue;
        }
        fold_at(along + half_box, {true});
        if (style == PleatStyle::box) {
            fold_at(along - half_box, {false});
        }
    }
}

void SlashAndSpread::apply(Pattern& pattern) const {
    PatternPiece& slashed = piece_named(pattern, piece);
    if (std::max(spread, to_spread) < same_point) {
        throw Error("give a spread at one end of the cut, or both");
    }
    const Vec2 end = edge_path(slashed, edge_at(slashed, to_edge)->name).at(to_at);
    const std::string first = split(pattern, slashed, edge_at(slashed, edge)->name, at);
    const std::string last = to_edge == edge && to_at > at ? first : to_edge;
    const std::string second = split(pattern, slashed, last, edge_path(slashed, last).nearest_share(end));
    for (const Gap& gap : part(slashed, first, second, spread, to_spread)) {
        if ((edge_named(slashed, gap.next).start - gap.from).norm() >= same_point) {
            bridge(pattern, slashed, gap);
        }
    }
}

}  // namespace toile
