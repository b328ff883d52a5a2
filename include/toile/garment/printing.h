#pragma once

#include <vector>

#include "toile/core/progress.h"
#include "toile/garment/page.h"

namespace toile {

enum class Paper { whole, a0, a4, letter };

constexpr auto enum_names(Paper /*tag*/) {
    return std::array{"whole", "a0", "a4", "letter"};
}

/// Upright. It must not be `whole`.
[[nodiscard]] Vec2 paper_size(Paper paper);

struct Printout {
    std::vector<PrintPage> sheets;  ///< as they are once the pages are joined: one for each size, or cutting layout
    std::vector<PrintPage> pages;   ///< as they are printed
};

/// Each piece once, at 1:1, with its marks and label and none over another, beside a test square of 100 mm.
///
/// On paper, each size has tiles of its own, and the blank ones are left out. On A4 and Letter a first page holds the
/// square and a map of the tiles. Throws Error for a pattern with no piece, or one that needs over 2,000 pages.
[[nodiscard]] Printout print_pattern(const Pattern& pattern, Paper paper, const Progress& progress = {});

/// Every piece for another program: turned as it is drawn, with all its lines whole, and with no label.
/// The sizes of a piece lie on one another, as they were graded.
[[nodiscard]] std::vector<PageGroup> pieces_to_exchange(const Pattern& pattern, const Progress& progress = {});

}  // namespace toile
