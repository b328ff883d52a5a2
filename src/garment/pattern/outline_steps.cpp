#include "toile/garment/outline_steps.h"

#include <cmath>
#include <utility>

#include "set_fields.h"
#include "surgery.h"

namespace toile {
namespace {

/// The inner line whose end has this name, if no edge has it.
InnerLine* line_ending_at(PatternPiece& piece, const std::string& point) {
    const std::vector<std::string> edges = edge_names(piece);
    const auto line = std::ranges::find(piece.lines, point, &InnerLine::name);
    return line != piece.lines.end() && line->end && std::ranges::find(edges, point) == edges.end() ? &*line : nullptr;
}

/// Into the edge, from its start or from its end.
Vec2 tangent_of(const EdgeSlot& slot, bool at_end) {
    if (const PatternEdge& edge = slot.edge(); edge.shape == EdgeShape::curve) {
        const Vec2 handle = at_end ? edge.controls[1] - slot.end() : edge.controls[0] - edge.start;
        if (handle.norm() > same_point) {
            return handle.normalized();
        }
    }
    return at_end ? Vec2(-slot.path().direction_at(1)) : slot.path().direction_at(0);
}

/// Makes the first edge as like a path as that shape can be. The path ends as `last` does.
void reshape(const EdgeSlot& first, const EdgeSlot& last, const EdgePath& like, EdgeShape shape) {
    const Vec2 leaving = tangent_of(first, false);
    const Vec2 arriving = tangent_of(last, true);
    PatternEdge& edge = first.edge();
    edge.shape = shape;
    switch (shape) {
        case EdgeShape::line:
            edge.controls.clear();
            break;
        case EdgeShape::curve:
            edge.controls = fitted_handles(like, leaving, arriving);
            break;
        case EdgeShape::arc:
            edge.controls = {like.at(0.5F)};
            break;
        case EdgeShape::polyline:
            edge.controls.assign(like.points().begin() + 1, like.points().end() - 1);
            break;
    }
}

/// Makes one span of two that follow each other along an edge.
void join_spans(std::vector<EdgeSpan>& run) {
    for (std::size_t i = run.size(); i-- > 1;) {
        EdgeSpan& before = run[i - 1];
        if (before.piece == run[i].piece && before.edge == run[i].edge && before.mirrored == run[i].mirrored &&
            std::abs(before.to - run[i].from) < 1e-5F && (before.to > before.from) == (run[i].to > run[i].from)) {
            before.to = run[i].to;
            run.erase(run.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
}

/// Seams and notches of two edges come to lie on the first, which takes `share` of their length.
void carry_over(Pattern& pattern, PatternPiece& piece, const std::string& first, const std::string& second,
                float share) {
    const auto carried = [&](const std::string& edge, float at) {
        return edge == first ? at * share : std::lerp(share, 1.0F, at);
    };
    for (Notch& notch : piece.notches) {
        if (notch.edge == first || notch.edge == second) {
            notch = {first, carried(notch.edge, notch.at), notch.count};
        }
    }
    for_each_run(pattern, [&](std::vector<EdgeSpan>& run) {
        for (EdgeSpan& span : run) {
            if (span.piece == piece.name && (span.edge == first || span.edge == second)) {
                span = {span.piece, first, carried(span.edge, span.from), carried(span.edge, span.to), span.mirrored};
            }
        }
        join_spans(run);
    });
}

/// Without its tip, a dart is gone.
void unpick_between(Pattern& pattern, const std::string& piece, const std::string& first, const std::string& second) {
    std::erase_if(pattern.seams, [&](const Seam& seam) {
        return !any_span(seam, [&](const EdgeSpan& span) {
            return span.piece != piece || span.mirrored || (span.edge != first && span.edge != second);
        });
    });
}

void join_edges(Pattern& pattern, PatternPiece& piece, const EdgeSlot& second) {
    const EdgeSlot first{second.edges, second.line, (second.index + second.edges.size() - 1) % second.edges.size()};
    const std::string kept = first.edge().name;
    const std::string gone = second.edge().name;
    if (piece.mirroring == Mirroring::fold && (kept == piece.fold_edge || gone == piece.fold_edge)) {
        throw Error("that point ends the fold; unfold piece '" + piece.name + "' first");
    }
    PatternEdge both{.start = first.edge().start, .shape = EdgeShape::polyline, .controls = first.path().points()};
    std::ranges::copy(second.path().points(), std::back_inserter(both.controls));
    const EdgePath path(both, second.end());
    unpick_between(pattern, piece.name, kept, gone);
    carry_over(pattern, piece, kept, gone, first.path().length() / path.length());
    const EdgeShape a = first.edge().shape;
    const EdgeShape b = second.edge().shape;
    if (a == EdgeShape::polyline || b == EdgeShape::polyline) {
        reshape(first, second, path, EdgeShape::polyline);
        std::erase(first.edge().controls, second.edge().start);
    } else {
        reshape(first, second, path, a == b ? a : EdgeShape::curve);
    }
    second.edges.erase(second.edges.begin() + static_cast<std::ptrdiff_t>(second.index));
}

std::vector<PatternEdge> circle_about(const Vec2& centre, float radius) {
    const Vec2 x(radius, 0);
    return {{.start = centre + x, .shape = EdgeShape::arc, .controls = {centre + left_of(x)}},
            {.start = centre - x, .shape = EdgeShape::arc, .controls = {centre - left_of(x)}}};
}

InnerLine line_for(const AddLine& step) {
    InnerLine line{.kind = step.kind, .edges = step.edges, .end = step.end, .angle = step.angle};
    const bool closed = step.closed || step.kind == LineKind::hole;
    if (step.kind == LineKind::drill || step.radius) {
        if (step.points.size() + (step.end ? 1 : 0) != 1) {
            throw Error("a drill mark or a circle needs one point");
        }
        line.end = step.end ? *step.end : step.points.front();
        if (step.radius && step.kind != LineKind::drill) {
            line.edges = circle_about(*line.end, *step.radius);
            line.end.reset();
        }
        return line;
    }
    if (line.edges.empty()) {
        if (step.points.size() < (closed ? 3U : 2U)) {
            throw Error(closed ? "a closed line needs three points" : "a line needs two points");
        }
        std::ranges::transform(std::span(step.points).first(step.points.size() - 1), std::back_inserter(line.edges),
                               [](const Vec2& point) { return PatternEdge{.start = point}; });
        line.end = step.points.back();
    }
    if (closed && line.end) {
        if (*line.end != line.edges.front().start) {
            line.edges.push_back({.start = *line.end});
        }
        line.end.reset();
    }
    return line;
}

}  // namespace

void MovePoints::apply(Pattern& pattern) const {
    PatternPiece& moved = piece_named(pattern, piece);
    std::vector<std::pair<std::string, Vec2>> shifts;
    shifts.reserve(points.size() + (2 * edges.size()));
    for (const std::string& point : points) {
        shifts.emplace_back(line_ending_at(moved, point) != nullptr ? point : edge_named(moved, point).name, by);
    }
    for (const std::string& edge : edges) {
        shifts.emplace_back(edge, by);
        shifts.emplace_back(slot_of(moved, edge).end_name(), by);
    }
    for (const std::string& line : lines) {
        shifts.emplace_back(line, by);
        for (const PatternEdge& edge : line_named(moved, line).edges) {
            shifts.emplace_back(edge.name, by);
        }
    }
    if (shifts.empty()) {
        throw Error("name the points, edges or lines to move");
    }
    shift_points(moved, shifts);
}

void MoveHandle::apply(Pattern& pattern) const {
    std::vector<Vec2>& controls = slot_of(piece_named(pattern, piece), edge).edge().controls;
    if (std::cmp_greater_equal(handle, controls.size())) {
        throw Error("edge '" + edge + "' has no handle " + std::to_string(handle));
    }
    controls[static_cast<std::size_t>(handle)] += by;
}

void SetEdgeLength::prepare(const Pattern& pattern) {
    if (length && !fixed) {
        by = *length - edge_path(pattern.pieces[piece_index(pattern, piece)], edge).length();
        length.reset();
    }
}

void SetEdgeLength::apply(Pattern& pattern) const {
    PatternPiece& changed = piece_named(pattern, piece);
    const EdgeSlot slot = slot_of(changed, edge);
    const EdgePath before = slot.path();
    const float scale = length.value_or(before.length() + by) / before.length();
    if (scale <= 0) {
        throw Error("edge '" + edge + "' is only " + format_amount(before.length(), Quantity::length) + " long");
    }
    // The edge is scaled about the point that stays, so that it keeps its shape.
    const float share = moves == MovedEnd::both ? 0.5F : static_cast<float>(moves == MovedEnd::start);
    const Vec2 centre = before.at(0) + share * (before.at(1) - before.at(0));
    std::vector<Vec2> controls = slot.edge().controls;
    for (Vec2& control : controls) {
        control = centre + scale * (control - centre);
    }
    shift_points(changed, {{edge, (scale - 1) * (before.at(0) - centre)},
                           {slot.end_name(), (scale - 1) * (before.at(1) - centre)}});
    slot.edge().controls = controls;
}

void SplitEdge::apply(Pattern& pattern) const {
    PatternPiece& changed = piece_named(pattern, piece);
    if (std::min(at, 1 - at) * edge_path(changed, edge).length() < same_point) {
        throw Error("edge '" + edge + "' already ends there");
    }
    split(pattern, changed, edge, at);
}

void RemovePoint::apply(Pattern& pattern) const {
    PatternPiece& changed = piece_named(pattern, piece);
    InnerLine* ending = line_ending_at(changed, point);
    if (ending != nullptr && ending->edges.size() < 2) {
        DeleteLine{piece, point}.apply(pattern);
    } else if (ending != nullptr) {
        forget_edge(pattern, changed, ending->edges.back().name);
        ending->end = ending->edges.back().start;
        ending->edges.pop_back();
    } else if (const EdgeSlot slot = slot_of(changed, point); slot.is_open() && slot.edges.size() == 1) {
        DeleteLine{piece, slot.line->name}.apply(pattern);
    } else if (slot.is_open() && slot.index == 0) {
        forget_edge(pattern, changed, point);
        slot.edges.erase(slot.edges.begin());
    } else if (!slot.is_open() && slot.edges.size() < 3) {
        throw Error("a closed line needs both of its last two points");
    } else {
        join_edges(pattern, changed, slot);
    }
}

void ShapeEdge::move_points(const PointsMover& move) {
    for (Vec2& control : controls) {
        move(std::array{&control}, false);
    }
}

void ShapeEdge::apply(Pattern& pattern) const {
    const EdgeSlot slot = slot_of(piece_named(pattern, piece), edge);
    if (!controls.empty() && shape != EdgeShape::line) {
        slot.edge().shape = shape;
        slot.edge().controls = controls;
    } else if (shape != slot.edge().shape) {
        reshape(slot, slot, slot.path(), shape);
    }
}

void SetEdge::apply(Pattern& pattern) const {
    PatternPiece& changed = piece_named(pattern, piece);
    PatternEdge& set = slot_of(changed, edge).edge();
    set_fields(set, values, {"name", "allowance", "elastic", "held"});
    const auto rename = [&](std::string& name) { name = name == edge ? set.name : name; };
    rename(changed.fold_edge);
    for (Notch& notch : changed.notches) {
        rename(notch.edge);
    }
    for (Seam& seam : pattern.seams) {
        for_each_span(seam, [&](EdgeSpan& span) {
            if (span.piece == piece) {
                rename(span.edge);
            }
        });
    }
}

void AddLine::move_points(const PointsMover& move) {
    std::vector<Vec2*> all;
    const auto add = [&](Vec2& point) { all.push_back(&point); };
    std::ranges::for_each(points, add);
    for (PatternEdge& edge : edges) {
        add(edge.start);
        std::ranges::for_each(edge.controls, add);
    }
    if (end) {
        add(*end);
    }
    move(all, closed || kind == LineKind::hole);
}

void AddLine::apply(Pattern& pattern) const {
    PatternPiece& drawn_on = piece_named(pattern, piece);
    InnerLine line = line_for(*this);
    const char* stem = kind == LineKind::internal ? "line" : enum_names(kind).at(static_cast<std::size_t>(kind));
    line.name = name.empty() ? new_name(drawn_on, stem) : name;
    for (std::size_t i = 0; i < line.edges.size(); ++i) {
        if (line.edges[i].name.empty()) {
            line.edges[i].name = new_name(drawn_on, line.name + "_edge_" + std::to_string(i + 1));
        }
    }
    drawn_on.lines.push_back(std::move(line));
}

void SetLine::apply(Pattern& pattern) const {
    InnerLine& changed = line_named(piece_named(pattern, piece), line);
    set_fields(changed, values, {"name", "kind", "angle"});
    if (changed.edges.empty() != (changed.kind == LineKind::drill)) {
        throw Error("a drill mark is a single point, and no other line is");
    }
}

void DeleteLine::apply(Pattern& pattern) const {
    PatternPiece& changed = piece_named(pattern, piece);
    for (const PatternEdge& edge : line_named(changed, line).edges) {
        forget_edge(pattern, changed, edge.name);
    }
    std::erase_if(changed.lines, [&](const InnerLine& other) { return other.name == line; });
}

void AddNotch::apply(Pattern& pattern) const {
    PatternPiece& notched = piece_named(pattern, piece);
    notched.notches.push_back({edge_named(notched, edge).name, at, count});
}

void DeleteNotch::apply(Pattern& pattern) const {
    std::vector<Notch>& notches = piece_named(pattern, piece).notches;
    const auto nearest = std::ranges::min_element(
        notches, {}, [&](const Notch& notch) { return notch.edge == edge ? std::abs(notch.at - at) : 2; });
    if (nearest == notches.end() || nearest->edge != edge) {
        throw Error("edge '" + edge + "' of piece '" + piece + "' has no notch");
    }
    notches.erase(nearest);
}

}  // namespace toile
