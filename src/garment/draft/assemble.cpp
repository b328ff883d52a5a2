#include <fmt/format.h>

#include "draft/worksheet.h"
#include "pattern/plane.h"
#include "toile/core/error.h"

namespace toile {
namespace {

constexpr float same_point = 1e-4F;
constexpr float farthest_notch = 0.005F;

/// For each piece and edge that the draft has, whether the outline runs against the way that it was drawn.
using Reversals = std::map<std::pair<std::string, std::string>, bool>;

struct Stretch {
    PatternEdge edge;
    Vec2 end;
    bool reversed = false;

    void reverse() {
        std::swap(edge.start, end);
        std::ranges::reverse(edge.controls);
        reversed = !reversed;
    }
    [[nodiscard]] float gap_to(const Vec2& point) const {
        return std::min((edge.start - point).norm(), (end - point).norm());
    }
};

float in_range(double value, double least, double most, Quantity quantity, const std::string& what) {
    if (value < least || value > most) {
        throw Error(fmt::format("{} is {}, and must be from {} to {}", what, format_amount(value, quantity),
                                format_amount(least, quantity), format_amount(most, quantity)));
    }
    return static_cast<float>(value);
}

std::vector<Stretch> stretches_of(const PieceRecipe& recipe, Worksheet& sheet) {
    std::vector<Stretch> stretches;
    for (const EdgeRecipe& given : recipe.outline) {
        if (!sheet.holds(given.when) || sheet.line(given.line).path.length() < same_point) {
            continue;
        }
        const DraftLine& line = sheet.line(given.line);
        PatternEdge& edge = stretches.emplace_back(Stretch{line.edge, line.end}).edge;
        const auto its = [&](const char* field) {
            return fmt::format("piece '{}', edge '{}': its {}", recipe.fixed.name, given.name, field);
        };
        edge.name = given.name;
        edge.held = given.held && sheet.holds(given.held);
        if (given.allowance) {
            edge.allowance = in_range(sheet.length(*given.allowance), 0, 0.3, Quantity::length, its("allowance"));
        }
        if (given.elastic) {
            edge.elastic = in_range(sheet.number(*given.elastic), 0.2, 1, Quantity::fraction, its("elastic"));
        }
    }
    if (stretches.size() < 2) {
        throw Error(fmt::format("piece '{}': its outline has fewer than two edges", recipe.fixed.name));
    }
    return stretches;
}

/// Turns each to start where the last ends.
void chain(std::vector<Stretch>& stretches, const std::string& piece) {
    if (stretches[1].gap_to(stretches[0].edge.start) + same_point < stretches[1].gap_to(stretches[0].end)) {
        stretches[0].reverse();
    }
    for (std::size_t i = 0; i < stretches.size(); ++i) {
        const Stretch& last = stretches[i];
        Stretch& next = stretches[(i + 1) % stretches.size()];
        if (i + 1 < stretches.size() && (next.end - last.end).norm() < (next.edge.start - last.end).norm()) {
            next.reverse();
        }
        if (const float gap = (next.edge.start - last.end).norm(); gap > 2 * same_point) {
            throw Error(fmt::format("piece '{}': its outline is open by {} between edges '{}' and '{}'", piece,
                                    format_amount(gap, Quantity::length, LengthUnit::mm), last.edge.name,
                                    next.edge.name));
        }
    }
}

Notch notch_at(const PatternPiece& piece, std::span<const EdgePath> paths, const Vec2& point) {
    Notch notch;
    float least = farthest_notch;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const float share = paths[i].nearest_share(point);
        const float distance = (paths[i].at(share) - point).norm();
        if (distance < least - same_point && piece.outline[i].name != piece.fold_edge) {
            least = distance;
            notch = {.edge = piece.outline[i].name, .at = share};
        }
    }
    if (notch.edge.empty()) {
        throw Error(fmt::format("piece '{}': notch {} is not on its outline", piece.name, piece.notches.size() + 1));
    }
    return notch;
}

InnerLine mark_of(const MarkRecipe& mark, const std::string& piece, Worksheet& sheet) {
    InnerLine inner{.name = mark.name, .kind = mark.kind};
    if (mark.kind == LineKind::drill) {
        inner.end = sheet.point(mark.line);
        return inner;
    }
    const DraftLine& line = sheet.line(mark.line);
    inner.edges = {line.edge};
    inner.edges[0].name = mark.name;
    inner.end = line.end;
    if (mark.angle) {
        inner.angle = in_range(sheet.angle(*mark.angle), -3.1416, 3.1416, Quantity::angle,
                               fmt::format("piece '{}', line '{}': its fold", piece, mark.name));
    }
    return inner;
}

PatternPiece piece_of(const PieceRecipe& recipe, Worksheet& sheet, Reversals& reversals) {
    PatternPiece piece = recipe.fixed;
    const float side = recipe.turned_over ? -1 : 1;
    const Eigen::Affine2f facing(Eigen::Scaling(side, 1.0F));
    std::vector<Stretch> stretches = stretches_of(recipe, sheet);
    chain(stretches, piece.name);
    for (const Stretch& stretch : stretches) {
        transform_edge(piece.outline.emplace_back(stretch.edge), facing);
    }
    const bool clockwise = signed_area(chain_of(piece.outline)) < 0;
    if (clockwise) {
        run_anticlockwise(piece);
    }
    for (const Stretch& stretch : stretches) {
        reversals[{piece.name, stretch.edge.name}] = stretch.reversed != clockwise;
    }
    for (const MarkRecipe& mark : recipe.marks) {
        if (sheet.holds(mark.when)) {
            transform_line(piece.lines.emplace_back(mark_of(mark, piece.name, sheet)), facing);
        }
    }
    const std::vector<EdgePath> paths = edge_paths(piece.outline);
    for (const NotchRecipe& notch : recipe.notches) {
        if (sheet.holds(notch.when)) {
            piece.notches.push_back(notch_at(piece, paths, facing * sheet.point(notch.at)));
            piece.notches.back().count = notch.count;
        }
    }
    if (recipe.grain) {
        piece.grain = recipe.turned_over ? pi - sheet.angle(*recipe.grain) : sheet.angle(*recipe.grain);
    }
    if (const std::optional<PlaceRecipe>& place = recipe.place) {
        piece.place = {.zone = place->zone,
                       .level = place->level,
                       .around = place->around ? sheet.angle(*place->around) : 0,
                       .above = place->above ? sheet.length(*place->above) : 0,
                       .anchor = place->anchor ? facing * sheet.point(*place->anchor) : Vec2(0, 0),
                       .turn = place->turn ? side * sheet.angle(*place->turn) : 0};
    }
    return piece;
}

/// Nothing where a side has no edge in this draft.
std::optional<Seam> seam_of(const SeamRecipe& recipe, Worksheet& sheet, const Reversals& reversals) {
    Seam seam = recipe.fixed;
    const auto left_out = [&](const EdgeSpan& span) { return !reversals.contains({span.piece, span.edge}); };
    std::erase_if(seam.first, left_out);
    std::erase_if(seam.second, left_out);
    if (seam.first.empty() || seam.second.empty() || !sheet.holds(recipe.when)) {
        return std::nullopt;
    }
    // With no twist, one side runs all the way with its outlines, and the other against them.
    const EdgeSpan lead = seam.first.front();
    const bool forwards = (reversals.at({lead.piece, lead.edge}) == recipe.backwards) != lead.mirrored;
    for (const auto& [run, with_outline] : {std::pair{&seam.first, forwards}, std::pair{&seam.second, !forwards}}) {
        for (EdgeSpan& span : *run) {
            if (with_outline == span.mirrored) {
                std::swap(span.from, span.to);
            }
        }
    }
    seam.open = recipe.open && sheet.holds(recipe.open);
    if (recipe.buttons) {
        seam.buttons = static_cast<int>(std::clamp(std::round(sheet.number(*recipe.buttons)), 1.0, 50.0));
    }
    return seam;
}

}  // namespace

Pattern assemble(const FormulaFile& file, Worksheet& sheet) {
    Pattern pattern = file.fixed;
    Reversals reversals;
    for (const PieceRecipe& recipe : file.pieces) {
        if (sheet.holds(recipe.when)) {
            pattern.pieces.push_back(piece_of(recipe, sheet, reversals));
        }
    }
    for (const SeamRecipe& recipe : file.seams) {
        if (std::optional<Seam> seam = seam_of(recipe, sheet, reversals)) {
            pattern.seams.push_back(std::move(*seam));
        }
    }
    return pattern;
}

}  // namespace toile
