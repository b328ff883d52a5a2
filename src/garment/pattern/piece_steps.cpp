#include "toile/garment/piece_steps.h"

#include "set_fields.h"
#include "surgery.h"
#include "toile/cloth/fabrics.h"

namespace toile {
namespace {

/// A step must not depend on a file, so a fabric's name becomes its figures.
void spell_out_fabric(Value& values) {
    if (const Value* fabric = values.find("fabric"); fabric != nullptr && fabric->is<std::string>()) {
        values["fabric"] = to_value(find_fabric(fabric->text()));
    }
}

std::vector<PatternEdge> outline_for(const AddPiece& step) {
    const int ways = (step.points.empty() ? 0 : 1) + (step.outline.empty() ? 0 : 1) + (step.width ? 1 : 0);
    if (ways != 1 || step.width.has_value() != step.height.has_value()) {
        throw Error("a piece needs its points, or its outline, or a width and a height");
    }
    if (step.width && step.height) {
        return {{.name = "bottom"},
                {.name = "right", .start = {*step.width, 0}},
                {.name = "top", .start = {*step.width, *step.height}},
                {.name = "left", .start = {0, *step.height}}};
    }
    std::vector<PatternEdge> outline = step.outline;
    outline.reserve(outline.size() + step.points.size());
    for (const Vec2& point : step.points) {
        outline.push_back({.start = point});
    }
    if (step.points.size() > 1 && step.points.front() == step.points.back()) {
        outline.pop_back();
    }
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (outline[i].name.empty()) {
            outline[i].name = "edge_" + std::to_string(i + 1);
        }
    }
    return outline;
}

bool is_sewn(const Pattern& pattern, const std::string& piece, const std::string& edge) {
    return std::ranges::any_of(pattern.seams, [&](const Seam& seam) {
        return any_span(seam, [&](const EdgeSpan& span) { return span.piece == piece && span.edge == edge; });
    });
}

}  // namespace

void AddPiece::apply(Pattern& pattern) const {
    PatternPiece piece{.name = name.empty() ? unused_name("piece", names_of(pattern.pieces)) : name,
                       .outline = outline_for(*this),
                       .place = place};
    run_anticlockwise(piece);
    add_beside(pattern, std::move(piece));
    pattern.pieces.back().on_table = on_table.value_or(pattern.pieces.back().on_table);
}

void DeletePiece::apply(Pattern& pattern) const {
    pattern.pieces.erase(pattern.pieces.begin() + piece_index(pattern, piece));
    std::erase_if(pattern.seams, [&](const Seam& seam) {
        return any_span(seam, [&](const EdgeSpan& span) { return span.piece == piece; });
    });
}

void RenamePiece::apply(Pattern& pattern) const {
    piece_named(pattern, piece).name = name;
    for (Seam& seam : pattern.seams) {
        for_each_span(seam, [&](EdgeSpan& span) { span.piece = span.piece == piece ? name : span.piece; });
    }
}

void DuplicatePiece::apply(Pattern& pattern) const {
    PatternPiece copy = piece_named(pattern, piece);
    copy.name = name.empty() ? unused_name(piece, names_of(pattern.pieces)) : name;
    copy.place.reset();
    for (Seam seam : std::vector(pattern.seams)) {
        if (!any_span(seam, [&](const EdgeSpan& span) { return span.piece != piece; })) {
            seam.name = unused_name(seam.name, names_of(pattern.seams));
            for_each_span(seam, [&](EdgeSpan& span) { span.piece = copy.name; });
            pattern.seams.push_back(std::move(seam));
        }
    }
    add_beside(pattern, std::move(copy));
}

void SetPiece::prepare(const Pattern& /*pattern*/) {
    spell_out_fabric(values);
}

void SetPiece::apply(Pattern& pattern) const {
    PatternPiece& changed = piece_named(pattern, piece);
    if (values.find("fabric") != nullptr && !changed.fabric) {
        changed.fabric = pattern.fabric;
    }
    set_fields(changed, values,
               {"grain", "copies", "fabric", "colour", "texture_width", "interfaced", "place", "on_table"});
}

void SetPieceTexture::apply(Pattern& pattern) const {
    PatternPiece& printed = piece_named(pattern, piece);
    printed.texture_width = width.value_or(printed.texture_width);
}

void MirrorPiece::prepare(const Pattern& pattern) {
    if (mirroring != Mirroring::fold || !fold_edge.empty()) {
        return;
    }
    const PatternPiece& half = pattern.pieces[piece_index(pattern, piece)];
    const std::vector<Vec2> outline = chain_of(half.outline);
    float longest = 0;
    for (std::size_t e = 0; e < half.outline.size(); ++e) {
        const PatternEdge& edge = half.outline[e];
        const Vec2 chord = end_of(half.outline, e) - edge.start;
        const bool outermost = std::ranges::all_of(
            outline, [&](const Vec2& point) { return cross_of(chord.normalized(), point - edge.start) > -same_point; });
        if (edge.shape == EdgeShape::line && outermost && chord.norm() >= longest &&
            !is_sewn(pattern, piece, edge.name)) {
            longest = chord.norm();
            fold_edge = edge.name;
        }
    }
    if (fold_edge.empty()) {
        throw Error("piece '" + piece + "' has no straight, unsewn edge that could lie on a fold");
    }
}

void MirrorPiece::apply(Pattern& pattern) const {
    PatternPiece& half = piece_named(pattern, piece);
    const bool was_single = half.mirroring == Mirroring::none;
    half.mirroring = mirroring;
    half.fold_edge = mirroring == Mirroring::fold ? edge_named(half, fold_edge).name : "";
    if (mirroring == Mirroring::fold) {
        forget_edge(pattern, half, fold_edge);
    }
    const auto on_twin = [&](const Seam& seam) {
        return any_span(seam, [&](const EdgeSpan& span) { return span.piece == piece && span.mirrored; });
    };
    for (Seam& seam : pattern.seams) {
        if (!any_span(seam, [&](const EdgeSpan& span) { return span.piece == piece; })) {
            continue;
        }
        if (mirroring == Mirroring::none) {
            // Of the seam and its twin, the one on the half that is left stays.
            if (seam.both_sides && on_twin(seam)) {
                for_each_span(seam, [](EdgeSpan& span) { span.mirrored = !span.mirrored; });
            }
            seam.both_sides = false;
        } else if (was_single) {
            seam.both_sides = joins_mirrored_pieces(pattern, seam);
        }
    }
    if (mirroring == Mirroring::none) {
        std::erase_if(pattern.seams, on_twin);
    }
}

void UnfoldPiece::apply(Pattern& pattern) const {
    const Mirroring mirroring = piece_named(pattern, piece).mirroring;
    if (mirroring == Mirroring::none) {
        throw Error("piece '" + piece + "' is not mirrored");
    }
    pattern = unfolded(pattern, piece);
    if (mirroring == Mirroring::pair) {
        const auto second = pattern.pieces.begin() + piece_index(pattern, twin_name(piece));
        PatternPiece twin = std::move(*second);
        pattern.pieces.erase(second);
        add_beside(pattern, std::move(twin));
    }
}

void SetPattern::prepare(const Pattern& /*pattern*/) {
    spell_out_fabric(values);
}

void SetPattern::apply(Pattern& pattern) const {
    set_fields(pattern, values, {"name", "fabric", "seam_allowance", "hem_allowance"});
}

}  // namespace toile
