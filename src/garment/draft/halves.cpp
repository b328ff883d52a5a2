#include <fmt/format.h>

#include "draft/worksheet.h"
#include "pattern/plane.h"
#include "toile/core/error.h"

namespace toile {
namespace {

constexpr float widest_step = 5e-4F;

/// Keeps those of `items` that were drawn, and adds the twins from `other`.
template <class Item>
void take_twins(std::vector<Item>& items, const std::vector<Item>& other, std::string Item::* name) {
    const std::string suffix = twin_name("");
    const auto is_twin = [&](const Item& item) { return (item.*name).ends_with(suffix); };
    std::erase_if(items, is_twin);
    std::ranges::copy_if(other, std::back_inserter(items), is_twin);
}

void check_fold(const PatternPiece& left, const PatternPiece& right) {
    const EdgePath a = edge_path(left, left.fold_edge);
    const EdgePath b = edge_path(right, right.fold_edge);
    if (const float step = std::max((a.at(0) - b.at(0)).norm(), (a.at(1) - b.at(1)).norm()); step > widest_step) {
        throw Error(
            fmt::format("piece '{}', edge '{}': the uneven halves miss each other by {} on this fold; draft "
                        "its ends from the mean of both sides' measurements",
                        left.name, left.fold_edge, format_amount(step, Quantity::length, LengthUnit::mm)));
    }
}

}  // namespace

Pattern join_halves(const Pattern& left, const Pattern& right) {
    Pattern joined = whole(left);
    const Pattern other = whole(right);
    for (const PatternPiece& half : left.pieces) {
        if (half.mirroring == Mirroring::fold) {
            const auto twin = std::ranges::find(right.pieces, half.name, &PatternPiece::name);
            if (twin == right.pieces.end()) {
                throw Error(fmt::format("piece '{}' is cut on the fold, and only the left side has it", half.name));
            }
            check_fold(half, *twin);
            PatternPiece& piece = joined.pieces[piece_index(joined, half.name)];
            const PatternPiece& opened = other.pieces[piece_index(other, half.name)];
            take_twins(piece.outline, opened.outline, &PatternEdge::name);
            take_twins(piece.lines, opened.lines, &InnerLine::name);
            take_twins(piece.notches, opened.notches, &Notch::edge);
        }
    }
    take_twins(joined.pieces, other.pieces, &PatternPiece::name);
    take_twins(joined.seams, other.seams, &Seam::name);
    return joined;
}

}  // namespace toile
