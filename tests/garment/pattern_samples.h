#pragma once

#include <string>

#include "toile/core/error.h"
#include "toile/garment/geometry.h"
#include "toile/garment/steps.h"

namespace toile::testing {

/// With its lower left corner at the origin, and the edges hem, side, waist and centre.
inline PatternPiece panel(const std::string& name, float width, float height) {
    return {.name = name,
            .outline = {{.name = "hem"},
                        {.name = "side", .start = {width, 0}},
                        {.name = "waist", .start = {width, height}},
                        {.name = "centre", .start = {0, height}}}};
}

/// A straight skirt: a front on the fold, and a pair of backs with a zip between them.
inline Pattern tube_skirt(float quarter = 0.25F, float length = 0.6F) {
    Pattern pattern{.pieces = {panel("front", quarter, length), panel("back", quarter, length)}};
    pattern.pieces[0].mirroring = Mirroring::fold;
    pattern.pieces[0].fold_edge = "centre";
    pattern.pieces[0].place = PiecePlace{.zone = BodyZone::legs, .anchor = {0, length}};
    pattern.pieces[1].mirroring = Mirroring::pair;
    pattern.pieces[1].place = PiecePlace{.zone = BodyZone::legs, .around = pi, .anchor = {0, length}};
    pattern.seams = {
        {.name = "side", .first = {{"front", "side"}}, .second = {{"back", "side", 0, 1, true}}, .both_sides = true},
        {.name = "zip",
         .first = {{"back", "centre"}},
         .second = {{"back", "centre", 0, 1, true}},
         .kind = SeamKind::zip}};
    return pattern;
}

/// Makes a step from the members of a JSON record, and applies it.
inline PatternStep edit(Pattern& pattern, const std::string& kind, const std::string& members) {
    PatternStep step = make_step(pattern, kind, parse_json("{" + members + "}"));
    apply_step(pattern, step);
    return step;
}

inline std::string refusal_of(const auto& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

}  // namespace toile::testing
