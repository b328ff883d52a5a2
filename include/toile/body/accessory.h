#pragma once

#include "toile/mesh/stencils.h"
#include "toile/skin/figure.h"

namespace toile {

/// Which of the user's colours multiplies a material's own.
enum class Tint { none, skin, eye, hair };

constexpr auto enum_names(Tint /*tag*/) {
    return std::array{"none", "skin", "eye", "hair"};
}

/// A part of a template other than its skin, such as the eyes or teeth.
struct Accessory {
    Surface surface;  ///< its positions are replaced for each body
    Stencils ties;    ///< each vertex from the points of the cage; its shares sum to 1, and may be negative
    Tint tint = Tint::none;

    static void fields(auto& self, auto&& field) {
        field(self.surface, {.name = "surface"});
        field(self.ties, {.name = "ties"});
        field(self.tint, {.name = "tint"});
    }
};

}  // namespace toile
