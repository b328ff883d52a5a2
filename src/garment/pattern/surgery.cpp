#include "surgery.h"

#include <Eigen/LU>
#include <array>
#include <cmath>
#include <utility>

namespace toile {
namespace {

using Cubic = std::array<Vec2, 4>;

Vec2 point_of(const Cubic& c, float t) {
    const float u = 1 - t;
    return u * u * u * c[0] + 3 * u * u * t * c[1] + 3 * u * t * t * c[2] + t * t * t * c[3];
}

float nearest_parameter(const Cubic& curve, const Vec2& point) {
    float best = 0.5F;
    float step = 1.0F / 32;
    for (int round = 0; round < 4; ++round, step /= 16) {
        const float centre = best;
        for (int i = -16; i <= 16; ++i) {
            const float t = std::clamp(centre + (static_cast<float>(i) * step), 0.0F, 1.0F);
            if ((point_of(curve, t) - point).squaredNorm() < (point_of(curve, best) - point).squaredNorm()) {
                best = t;
            }
        }
    }
    return best;
}

/// Cuts the edge short at a share of its length, and gives the rest.
PatternEdge cut_off(PatternEdge& edge, const Vec2& end, float at) {
    const EdgePath path(edge, end);
    PatternEdge rest = edge;
    rest.start = path.at(at);
    if (edge.shape == EdgeShape::curve) {
        const Cubic c{edge.start, edge.controls[0], edge.controls[1], end};
        const float t = nearest_parameter(c, rest.start);
        const auto between = [t](const Vec2& a, const Vec2& b) { return Vec2(a + t * (b - a)); };
        const Vec2 middle = between(c[1], c[2]);
        edge.controls = {between(c[0], c[1]), between(between(c[0], c[1]), middle)};
        rest.controls = {between(middle, between(c[2], c[3])), between(c[2], c[3])};
        rest.start = point_of(c, t);
    } else if (edge.shape == EdgeShape::arc) {
        edge.controls = {path.at(at / 2)};
        rest.controls = {path.at((1 + at) / 2)};
    } else if (edge.shape == EdgeShape::polyline) {
        std::size_t before = 0;
        float along = 0;
        for (Vec2 last = edge.start; before < edge.controls.size(); last = edge.controls[before++]) {
            along += (edge.controls[before] - last).norm();
            if (along >= at * path.length()) {
                break;
            }
        }
        edge.controls.resize(before);
        rest.controls.erase(rest.controls.begin(), rest.controls.begin() + static_cast<std::ptrdiff_t>(before));
    }
    return rest;
}

/// The one or two spans that a span becomes when its edge is split.
void add_split_span(const EdgeSpan& span, float at, const std::string& rest, std::vector<EdgeSpan>& run) {
    constexpr float sliver = 1e-4F;
    EdgeSpan low = span;
    low.from = std::min(span.from / at, 1.0F);
    low.to = std::min(span.to / at, 1.0F);
    EdgeSpan high = span;
    high.edge = rest;
    high.from = std::max((span.from - at) / (1 - at), 0.0F);
    high.to = std::max((span.to - at) / (1 - at), 0.0F);
    for (const EdgeSpan& part : span.from < span.to ? std::array{low, high} : std::array{high, low}) {
        if (std::abs(part.to - part.from) > sliver) {
            run.push_back(part);
        }
    }
}

void shift_edge(PatternEdge& edge, const Vec2& end, const Vec2& start_by, const Vec2& end_by) {
    const Vec2 chord = end - edge.start;
    if (edge.shape == EdgeShape::curve && edge.controls.size() == 2) {
        edge.controls[0] += start_by;
        edge.controls[1] += end_by;
    } else {
        // Arcs and polylines turn and scale with their chord.
        const Vec2 change = end_by - start_by;
        for (Vec2& control : edge.controls) {
            const Vec2 offset = (control - edge.start) / std::max(chord.squaredNorm(), 1e-12F);
            control += start_by + offset.dot(chord) * change + cross_of(chord, offset) * left_of(change);
        }
    }
    edge.start += start_by;
}

using Shifts = std::vector<std::pair<std::string, Vec2>>;

Vec2 shift_of(const Shifts& shifts, const std::string& name) {
    const auto found = std::ranges::find(shifts, name, &Shifts::value_type::first);
    return found == shifts.end() ? Vec2::Zero() : found->second;
}

void shift_edges(std::vector<PatternEdge>& edges, InnerLine* line, const Shifts& shifts) {
    std::vector<PatternEdge> before = edges;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const EdgeSlot slot{before, line, i};
        shift_edge(edges[i], slot.end(), shift_of(shifts, edges[i].name), shift_of(shifts, slot.end_name()));
    }
    if (line != nullptr && line->end) {
        *line->end += shift_of(shifts, line->name);
    }
}

}  // namespace

PatternPiece& piece_named(Pattern& pattern, std::string_view name) {
    return pattern.pieces[piece_index(pattern, name)];
}

InnerLine& line_named(PatternPiece& piece, std::string_view name) {
    const auto found = std::ranges::find(piece.lines, name, &InnerLine::name);
    if (found == piece.lines.end()) {
        throw_missing("line", name, names_of(piece.lines));
    }
    return *found;
}

Seam& seam_named(Pattern& pattern, std::string_view name) {
    const auto found = std::ranges::find(pattern.seams, name, &Seam::name);
    if (found == pattern.seams.end()) {
        throw_missing("seam", name, names_of(pattern.seams));
    }
    return *found;
}

EdgeSlot slot_of(PatternPiece& piece, std::string_view edge) {
    for (InnerLine& line : piece.lines) {
        if (const auto found = std::ranges::find(line.edges, edge, &PatternEdge::name); found != line.edges.end()) {
            return {line.edges, &line, static_cast<std::size_t>(found - line.edges.begin())};
        }
    }
    return {piece.outline, nullptr, outline_index(piece, edge)};
}

std::size_t outline_index(const PatternPiece& piece, std::string_view edge) {
    const auto found = std::ranges::find(piece.outline, edge_named(piece, edge).name, &PatternEdge::name);
    if (found == piece.outline.end()) {
        throw Error("edge '" + std::string(edge) + "' is not on the outline of piece '" + piece.name + "'");
    }
    return static_cast<std::size_t>(found - piece.outline.begin());
}

std::string new_name(const PatternPiece& piece, std::string_view stem) {
    std::vector<std::string> taken = edge_names(piece);
    std::ranges::copy(names_of(piece.lines), std::back_inserter(taken));
    return unused_name(stem, taken);
}

std::string split(Pattern& pattern, PatternPiece& piece, const std::string& edge, float at) {
    const EdgeSlot slot = slot_of(piece, edge);
    const float length = slot.path().length();
    if (std::min(at, 1 - at) * length < same_point) {
        return at < 0.5F ? edge : slot.end_name();
    }
    if (piece.mirroring == Mirroring::fold && edge == piece.fold_edge) {
        throw Error("edge '" + edge + "' lies on the fold; unfold piece '" + piece.name + "' first");
    }
    PatternEdge rest = cut_off(slot.edge(), slot.end(), at);
    rest.name = new_name(piece, edge);
    for (Notch& notch : piece.notches) {
        if (notch.edge == edge) {
            notch.edge = notch.at > at ? rest.name : edge;
            notch.at = notch.at > at ? (notch.at - at) / (1 - at) : notch.at / at;
        }
    }
    for_each_run(pattern, [&](std::vector<EdgeSpan>& run) {
        for (const EdgeSpan& span : std::exchange(run, {})) {
            if (span.piece == piece.name && span.edge == edge) {
                add_split_span(span, at, rest.name, run);
            } else {
                run.push_back(span);
            }
        }
    });
    slot.edges.insert(slot.edges.begin() + static_cast<std::ptrdiff_t>(slot.index + 1), rest);
    return rest.name;
}

std::vector<Vec2> fitted_handles(const EdgePath& path, const Vec2& leaving, const Vec2& arriving) {
    constexpr int samples = 24;
    const float third = path.length() / 3;
    Cubic curve{path.at(0), path.at(0) + third * leaving, path.at(1) + third * arriving, path.at(1)};
    // Gauss-Newton on the handles' two lengths, against each sample's distance across the curve.
    for (int round = 0; round < 12; ++round) {
        Eigen::Matrix2f normal = 1e-4F * Eigen::Matrix2f::Identity();
        Vec2 pull = Vec2::Zero();
        for (int i = 1; i < samples; ++i) {
            const float share = static_cast<float>(i) / samples;
            const Vec2 across = left_of(path.direction_at(share));
            const float t = nearest_parameter(curve, path.at(share));
            const Vec2 row = 3 * t * (1 - t) * Vec2((1 - t) * across.dot(leaving), t * across.dot(arriving));
            normal += row * row.transpose();
            pull += row * across.dot(path.at(share) - point_of(curve, t));
        }
        const Vec2 reach = Vec2((curve[1] - curve[0]).norm(), (curve[2] - curve[3]).norm()) + normal.inverse() * pull;
        curve[1] = curve[0] + std::clamp(reach.x(), third / 10, 3 * third) * leaving;
        curve[2] = curve[3] + std::clamp(reach.y(), third / 10, 3 * third) * arriving;
    }
    return {curve[1], curve[2]};
}

void shift_points(PatternPiece& piece, const Shifts& shifts) {
    const std::vector<EdgePath> before = edge_paths(piece.outline);
    shift_edges(piece.outline, nullptr, shifts);
    const std::vector<EdgePath> after = edge_paths(piece.outline);
    Shifts inner = shifts;
    const auto hang = [&](const std::string& name, const Vec2& point) {
        for (std::size_t e = 0; e < before.size(); ++e) {
            const float share = before[e].nearest_share(point);
            if ((before[e].at(share) - point).norm() < same_point) {
                inner.emplace_back(name, after[e].at(share) - before[e].at(share));
                return;
            }
        }
    };
    for (InnerLine& line : piece.lines) {
        if (line.end && !line.edges.empty()) {
            hang(line.edges.front().name, line.edges.front().start);
            hang(line.name, *line.end);
        }
        shift_edges(line.edges, &line, inner);
    }
}

void forget_edge(Pattern& pattern, PatternPiece& piece, const std::string& edge) {
    std::erase_if(piece.notches, [&](const Notch& notch) { return notch.edge == edge; });
    for_each_run(pattern, [&](std::vector<EdgeSpan>& run) {
        std::erase_if(run, [&](const EdgeSpan& span) { return span.piece == piece.name && span.edge == edge; });
    });
    std::erase_if(pattern.seams, [](const Seam& seam) { return seam.first.empty() || seam.second.empty(); });
}

void sew_shut(Pattern& pattern, const PatternPiece& piece, const std::string& first, const std::string& second,
              SeamKind kind, const std::string& name) {
    pattern.seams.push_back({.name = name,
                             .first = {{.piece = piece.name, .edge = first}},
                             .second = {{.piece = piece.name, .edge = second, .from = 1, .to = 0}},
                             .kind = kind,
                             .both_sides = piece.mirroring != Mirroring::none});
}

void add_beside(Pattern& pattern, PatternPiece piece) {
    piece.on_table = Vec2::Zero();
    if (std::ranges::any_of(pattern.pieces, [](const PatternPiece& other) { return !other.on_table.isZero(); })) {
        const auto reach = [](const PatternPiece& of) {
            Eigen::AlignedBox2f box = bounds_of(of);
            if (of.mirroring == Mirroring::fold) {
                box.extend(box.transformed(twin_from_drawn(of)));
            }
            return box.translated(of.on_table);
        };
        Eigen::AlignedBox2f taken;
        for (const PatternPiece& other : pattern.pieces) {
            taken.extend(reach(other));
        }
        const Eigen::AlignedBox2f own = reach(piece);
        piece.on_table = {taken.max().x() + 0.05F - own.min().x(), taken.max().y() - own.max().y()};
    }
    pattern.pieces.push_back(std::move(piece));
}

}  // namespace toile
