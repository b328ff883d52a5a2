#pragma once

#include <string>
#include <vector>

#include "toile/garment/printing.h"

namespace toile {

struct CuttingOptions {
    float fabric_width = 1.4F;
    bool folded = false;
    bool one_way = false;

    static void fields(auto& self, auto&& field) {
        field(self.fabric_width, {.name = "fabric_width",
                                  .help = "Between the selvedges",
                                  .quantity = Quantity::length,
                                  .minimum = 0.1,
                                  .maximum = 5});
        field(self.folded, {.name = "folded", .help = "Whether the fabric is folded lengthwise, and cut double"});
        field(self.one_way, {.name = "one_way", .help = "Whether it has a nap, so that no piece lies upside down"});
    }
};

/// How the pieces of one size lie on one fabric.
struct CuttingLayout {
    std::string fabric;
    std::string size;
    float length = 0;
    float to_buy = 0;  ///< that with 3% for shrinkage, rounded up to 10 cm
    float used = 0;    ///< the share of `length` that becomes pieces
    /// At 1:1, with the grain along x. A piece is there as often as it is cut round.
    PrintPage sheet;
};

/// One for each size and fabric, interfacing included. Pieces keep to their grain, and those with a print lie one way.
/// Throws Error, by piece, where one is wider than the fabric, and where a layout has over 500 pieces.
[[nodiscard]] std::vector<CuttingLayout> cutting_layouts(const Pattern& pattern, const CuttingOptions& options,
                                                         const Progress& progress = {});

/// On `whole` paper the layouts are markers at 1:1. On any other, each is reduced to a diagram on one page.
[[nodiscard]] Printout print_layouts(const std::vector<CuttingLayout>& layouts, Paper paper);

}  // namespace toile
